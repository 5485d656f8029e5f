// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

package org.heapsampler.bench.workloads;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.net.JarURLConnection;
import java.net.URL;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.ExecutionException;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.stream.IntStream;
import org.heapsampler.bench.probe.Threads;

/** Real input for the real programs: files from jars on the class path, in memory. */
final class Corpus {
  record File(String path, String text) {}

  interface Unit {
    void on(List<File> slice) throws IOException;
  }

  private final List<File> largestFirst = new ArrayList<>();

  private Corpus(String pathPattern, String... oneFileOfEachJar) throws IOException {
    for (String resource : oneFileOfEachJar) {
      JarFile jar = ((JarURLConnection) locate(resource).openConnection()).getJarFile();
      for (JarEntry entry : jar.stream().toList()) {
        if (entry.getName().matches(pathPattern)) {
          try (InputStream content = jar.getInputStream(entry)) {
            largestFirst.add(new File(entry.getName(), new String(content.readAllBytes(), UTF_8)));
          }
        }
      }
    }
    largestFirst.sort(Comparator.comparingInt(file -> -file.text.length()));
  }

  /** The Java sources of Commons Math and Lucene. */
  static Corpus sources() throws IOException {
    return new Corpus(
        "org/.*/\\w+\\.java",
        "org/apache/commons/math3/Field.java",
        "org/apache/lucene/index/IndexWriter.java");
  }

  /** The Javadoc page of each class of Commons Math. */
  static Corpus pages() throws IOException {
    return new Corpus("org/[\\w/]*/[A-Z][\\w.]*\\.html", "org/apache/commons/math3/Field.html");
  }

  static URL locate(String path) {
    return Objects.requireNonNull(ClassLoader.getSystemResource(path), path);
  }

  /** Carries out {@link Program#run} for a program whose unit of work is one of so many slices. */
  void run(int slices, int variant, int units, Unit work)
      throws InterruptedException, ExecutionException {
    Threads.run(
        1,
        () -> {
          for (int unit = 0; unit < units; unit++) {
            work.on(slice(slices, variant * units + unit));
          }
        });
  }

  /** One of {@code slices} parts, which are all about equally large. */
  private List<File> slice(int slices, int number) {
    return IntStream.iterate(number % slices, i -> i < largestFirst.size(), i -> i + slices)
        .mapToObj(largestFirst::get)
        .toList();
  }
}
