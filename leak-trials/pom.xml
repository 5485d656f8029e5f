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

  <artifactId>leak-trials</artifactId>
  <packaging>pom</packaging>
  <description>Scores the leak verdict on programs whose truth is known. run.sh builds and runs it.</description>

  <licenses>
    <license>
      <name>GPL-2.0-only</name>
    </license>
  </licenses>

  <modules>
    <module>support</module>
    <module>programs</module>
    <module>libraries</module>
    <module>service</module>
    <module>harness</module>
  </modules>

  <properties>
    <maven.compiler.release>25</maven.compiler.release>
  </properties>

  <build>
    <finalName>${project.artifactId}</finalName>
    <plugins>
      <!-- Nothing here is API. -->
      <plugin>
        <artifactId>maven-javadoc-plugin</artifactId>
        <configuration>
          <skip>true</skip>
        </configuration>
      </plugin>
    </plugins>
  </build>

</project>
