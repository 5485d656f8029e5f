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

  <artifactId>heapsampler-agent</artifactId>
  <name>heapsampler-agent</name>
  <description>A Java agent that serves a recording over HTTP.</description>

  <dependencies>
    <dependency>
      <groupId>org.heapsampler</groupId>
      <artifactId>heapsampler-analysis</artifactId>
    </dependency>
    <dependency>
      <groupId>com.google.code.gson</groupId>
      <artifactId>gson</artifactId>
    </dependency>
    <dependency>
      <groupId>org.ow2.asm</groupId>
      <artifactId>asm</artifactId>
      <version>9.10.1</version>
    </dependency>
  </dependencies>

  <build>
    <finalName>heapsampler-agent</finalName>
    <plugins>
      <!-- The assembly below is the artifact. -->
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <executions>
          <execution>
            <id>default-jar</id>
            <phase>none</phase>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-assembly-plugin</artifactId>
        <version>3.7.1</version>
        <executions>
          <execution>
            <phase>package</phase>
            <goals>
              <goal>single</goal>
            </goals>
            <configuration>
              <appendAssemblyId>false</appendAssemblyId>
              <descriptors>
                <descriptor>src/assembly/agent.xml</descriptor>
              </descriptors>
              <archive>
                <manifestEntries>
                  <Premain-Class>org.heapsampler.agent.Launcher</Premain-Class>
                </manifestEntries>
              </archive>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
