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

  <artifactId>heapsampler-jmh</artifactId>
  <name>heapsampler-jmh</name>
  <description>A JMH profiler that reports bytes per operation by allocation site.</description>

  <dependencies>
    <dependency>
      <groupId>org.heapsampler</groupId>
      <artifactId>heapsampler-analysis</artifactId>
    </dependency>
    <dependency>
      <groupId>org.openjdk.jmh</groupId>
      <artifactId>jmh-core</artifactId>
      <version>1.37</version>
      <scope>provided</scope>
    </dependency>
  </dependencies>

  <build>
    <finalName>heapsampler-jmh</finalName>
    <plugins>
      <plugin>
        <artifactId>maven-javadoc-plugin</artifactId>
      </plugin>
    </plugins>
  </build>
</project>
