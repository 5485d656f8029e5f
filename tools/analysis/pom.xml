<?xml version="1.0" encoding="UTF-8"?>
<!-- Copyright The heapsampler authors -->
<!-- SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0 -->
<project xmlns="http://maven.apache.org/POM/4.0.0"
         xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>org.heapsampler</groupId>
    <artifactId>heapsampler-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>heapsampler-analysis</artifactId>
  <name>heapsampler-analysis</name>
  <description>Turns profiles into answers: top sites, differences, leaks and the report.</description>

  <properties>
    <npm.folder>${project.build.directory}/npm</npm.folder>
  </properties>

  <dependencies>
    <dependency>
      <groupId>org.heapsampler</groupId>
      <artifactId>heapsampler-api</artifactId>
    </dependency>
    <dependency>
      <groupId>com.google.code.gson</groupId>
      <artifactId>gson</artifactId>
    </dependency>
  </dependencies>

  <build>
    <resources>
      <resource>
        <directory>src/main/resources</directory>
      </resource>
      <resource>
        <directory>${npm.folder}/node_modules</directory>
        <targetPath>org/heapsampler/analysis/npm</targetPath>
        <includes>
          <include>d3-flame-graph/LICENSE</include>
          <include>d3-flame-graph/dist/d3-flamegraph.min.js</include>
          <include>d3-selection/LICENSE</include>
          <include>d3-selection/dist/d3-selection.min.js</include>
        </includes>
      </resource>
    </resources>
    <plugins>
      <!-- Fetches the report's scripts, again only when the lock file changes. -->
      <plugin>
        <artifactId>maven-antrun-plugin</artifactId>
        <version>3.2.0</version>
        <executions>
          <execution>
            <phase>generate-resources</phase>
            <goals>
              <goal>run</goal>
            </goals>
            <configuration>
              <target xmlns:unless="ant:unless">
                <copy todir="${npm.folder}">
                  <fileset dir="src/main/npm"/>
                </copy>
                <uptodate property="npm.current" srcfile="${npm.folder}/package-lock.json"
                          targetfile="${npm.folder}/node_modules/.package-lock.json"/>
                <exec unless:set="npm.current" executable="npm" dir="${npm.folder}" failonerror="true">
                  <arg line="ci --ignore-scripts --no-audit --no-fund --prefer-offline"/>
                </exec>
              </target>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
