// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

package org.heapsampler.bench.workloads;

import java.io.IOException;

/** The programs by name. */
public enum Workload {
  DEPTH_10("depth-10", false),
  DEPTH_100("depth-100", false),
  DEPTH_500("depth-500", false),
  VIRTUAL_THREADS("virtual-threads", false),
  MANY_THREADS("many-threads", false),
  TWO_THREADS("two-threads", false),
  JAVAC("javac", true),
  H2("h2", true),
  LUCENE("lucene", true),
  JAVAP("javap", true),
  /** Never tuned on, so that it can check what is gained on the others. */
  JSOUP("jsoup", true);

  private final String word;
  private final boolean real;

  Workload(String word, boolean real) {
    this.word = word;
    this.real = real;
  }

  /** Selects this workload on the command line. */
  public String word() {
    return word;
  }

  /** A unit of a real program takes about a tenth of a second; of the others, far less. */
  public boolean isReal() {
    return real;
  }

  /** By when the JIT compilers have done most of their work. */
  public int warmUpSeconds() {
    return this == JAVAC ? 20 : real ? 8 : 1;
  }

  /** A power of two that holds nearly all its stacks, with the hidden frames that JFR counts. */
  public int framesNeeded() {
    return switch (this) {
      case DEPTH_10, TWO_THREADS -> 16;
      case JSOUP -> 32;
      case MANY_THREADS, VIRTUAL_THREADS, LUCENE, JAVAP -> 64;
      case DEPTH_100, H2 -> 128;
      case JAVAC -> 256;
      case DEPTH_500 -> 512;
    };
  }

  public Program create() throws IOException {
    return switch (this) {
      case DEPTH_10 -> new Recursion(1, 10);
      case DEPTH_100 -> new Recursion(1, 100);
      case DEPTH_500 -> new Recursion(1, 500);
      case VIRTUAL_THREADS -> new VirtualThreads(1000, 30);
      case MANY_THREADS -> new Recursion(200, 30);
      case TWO_THREADS -> new Recursion(2, 10);
      case JAVAC -> new Javac(Corpus.sources());
      case H2 -> new Database();
      case LUCENE -> new SearchIndex(Corpus.sources());
      case JSOUP -> new Scraper(Corpus.pages());
      case JAVAP -> new Javap(Corpus.sources());
    };
  }
}
