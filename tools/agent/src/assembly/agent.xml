<?xml version="1.0" encoding="UTF-8"?>
<!-- Copyright The heapsampler authors -->
<!-- SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0 -->
<!-- The launcher at the root, and all else where the application's class loader does not look. -->
<assembly xmlns="http://maven.apache.org/ASSEMBLY/2.2.0">
  <id>agent</id>
  <formats>
    <format>jar</format>
  </formats>
  <includeBaseDirectory>false</includeBaseDirectory>
  <fileSets>
    <fileSet>
      <directory>${project.build.outputDirectory}</directory>
      <outputDirectory>.</outputDirectory>
      <includes>
        <include>**/Launcher.class</include>
      </includes>
    </fileSet>
    <fileSet>
      <directory>${project.build.outputDirectory}</directory>
      <outputDirectory>isolated</outputDirectory>
      <excludes>
        <exclude>**/Launcher.class</exclude>
      </excludes>
    </fileSet>
  </fileSets>
  <dependencySets>
    <dependencySet>
      <outputDirectory>isolated</outputDirectory>
      <useProjectArtifact>false</useProjectArtifact>
      <includes>
        <include>org.heapsampler:*</include>
        <include>com.google.code.gson:gson</include>
        <include>org.ow2.asm:asm</include>
      </includes>
      <unpack>true</unpack>
      <unpackOptions>
        <excludes>
          <exclude>META-INF/MANIFEST.MF</exclude>
          <exclude>**/module-info.class</exclude>
        </excludes>
      </unpackOptions>
    </dependencySet>
  </dependencySets>
</assembly>
