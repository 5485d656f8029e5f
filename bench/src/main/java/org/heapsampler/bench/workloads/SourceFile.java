// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

package org.heapsampler.bench.workloads;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.net.JarURLConnection;
import java.net.URI;
import java.net.URL;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.stream.IntStream;
import javax.tools.SimpleJavaFileObject;

/** Real input for javac and Lucene: a source file of Commons Math or of Lucene, in memory. */
final class SourceFile extends SimpleJavaFileObject {
  private static final List<String> ONE_FILE_OF_EACH_JAR =
      List.of("/org/apache/commons/math3/Field.java", "/org/apache/lucene/index/IndexWriter.java");

  private final String text;

  private SourceFile(String path, String text) {
    super(URI.create("memory:///" + path), Kind.SOURCE);
    this.text = text;
  }

  /** All files, largest first. */
  static List<SourceFile> corpus() throws IOException {
    List<SourceFile> files = new ArrayList<>();
    for (String resource : ONE_FILE_OF_EACH_JAR) {
      URL url = Objects.requireNonNull(SourceFile.class.getResource(resource), resource);
      JarFile jar = ((JarURLConnection) url.openConnection()).getJarFile();
      for (JarEntry entry : jar.stream().toList()) {
        if (entry.getName().matches("org/.*/\\w+\\.java")) {
          try (InputStream content = jar.getInputStream(entry)) {
            files.add(new SourceFile(entry.getName(), new String(content.readAllBytes(), UTF_8)));
          }
        }
      }
    }
    files.sort(Comparator.comparingInt(file -> -file.text.length()));
    return files;
  }

  /** One of {@code slices} parts of the corpus, which are all about equally large. */
  static List<SourceFile> slice(List<SourceFile> corpus, int slices, int number) {
    return IntStream.iterate(number % slices, i -> i < corpus.size(), i -> i + slices)
        .mapToObj(corpus::get)
        .toList();
  }

  @Override
  public String getCharContent(boolean ignoreEncodingErrors) {
    return text;
  }
}
