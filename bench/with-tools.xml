<?xml version="1.0" encoding="UTF-8"?>
<!-- Copyright The heapsampler authors -->
<!-- SPDX-License-Identifier: GPL-2.0-only -->
<project xmlns="http://maven.apache.org/POM/4.0.0"
         xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <!-- Builds the benchmark together with the tools that it uses, so that none need be installed.
       The leak trials are here to be linted with the rest. -->
  <groupId>org.heapsampler</groupId>
  <artifactId>heapsampler-bench-with-tools</artifactId>
  <version>0.1.0</version>
  <packaging>pom</packaging>

  <modules>
    <module>../tools</module>
    <module>pom.xml</module>
    <module>../leak-trials</module>
  </modules>
</project>
