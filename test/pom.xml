<?xml version="1.0" encoding="UTF-8"?>
<!-- Copyright The heapsampler authors -->
<!-- SPDX-License-Identifier: GPL-2.0-only -->
<project xmlns="http://maven.apache.org/POM/4.0.0"
         xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>org.heapsampler</groupId>
    <artifactId>heapsampler-parent</artifactId>
    <version>0.1.0</version>
    <relativePath>../tools/pom.xml</relativePath>
  </parent>

  <artifactId>heapsampler-jtreg-lint</artifactId>
  <description>Lints the jtreg tests and fetches the peer that they run beside. jtreg runs them.</description>

  <properties>
    <!-- The tests use the newest API and the JDK's internals, which a release number would hide. -->
    <maven.compiler.release/>
    <maven.compiler.source>25</maven.compiler.source>
    <maven.compiler.target>25</maven.compiler.target>
  </properties>

  <build>
    <testSourceDirectory>hotspot/jtreg</testSourceDirectory>
    <plugins>
      <plugin>
        <groupId>com.diffplug.spotless</groupId>
        <artifactId>spotless-maven-plugin</artifactId>
        <configuration>
          <java>
            <includes>
              <include>hotspot/jtreg/**/*.java</include>
            </includes>
          </java>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <executions>
          <execution>
            <id>default-testCompile</id>
            <configuration>
              <compilerArgs>
                <!-- jtreg enables native access itself, and its tests have no package. -->
                <arg>-Xlint:all,-processing,-serial,-path,-classfile,-options,-restricted</arg>
                <arg>-XDcompilePolicy=simple</arg>
                <arg>--should-stop=ifError=FLOW</arg>
                <arg>-Xplugin:ErrorProne -Xep:NullAway:OFF -XepOpt:NullAway:OnlyNullMarked=true -Xep:DefaultPackage:OFF -XepExcludedPaths:.*/test/lib/.*</arg>
                <arg>-implicit:none</arg>
                <arg>-sourcepath</arg>
                <arg>${openjdk.source}/test/lib</arg>
              </compilerArgs>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <executions>
          <execution>
            <id>async-profiler</id>
            <configuration>
              <artifact>tools.profiler:async-profiler:4.6</artifact>
              <outputDirectory>${project.build.directory}/async-profiler</outputDirectory>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
