// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

package org.heapsampler.bench.workloads;

import java.io.IOException;
import java.util.Arrays;
import java.util.List;

/** The programs by name. */
public enum Workload {
  DEPTH_10("depth-10", Kind.SYNTHETIC),
  DEPTH_100("depth-100", Kind.SYNTHETIC),
  DEPTH_500("depth-500", Kind.SYNTHETIC),
  VIRTUAL_THREADS("virtual-threads", Kind.SYNTHETIC),
  MANY_THREADS("many-threads", Kind.SYNTHETIC),
  JAVAC("javac", Kind.REAL),
  H2("h2", Kind.REAL),
  LUCENE("lucene", Kind.REAL),
  JAVAP("javap", Kind.REAL),
  /** Never tuned on, so that it can check what is gained on the others. */
  JSOUP("jsoup", Kind.REAL),
  SPRING_BOOT("spring-boot", Kind.REAL),
  RHINO("rhino", Kind.REAL),
  MAZE("maze", Kind.FOR_ONE_SECTION),
  ONE_THREAD("one-thread", Kind.FOR_ONE_SECTION),
  TWO_THREADS("two-threads", Kind.FOR_ONE_SECTION);

  private enum Kind {
    SYNTHETIC,
    REAL,
    FOR_ONE_SECTION
  }

  private final String word;
  private final Kind kind;

  Workload(String word, Kind kind) {
    this.word = word;
    this.kind = kind;
  }

  /** Those on which the sampler is compared with its peers. */
  public static List<Workload> compared() {
    return Arrays.stream(values()).filter(each -> each.kind != Kind.FOR_ONE_SECTION).toList();
  }

  /** Selects this workload on the command line. */
  public String word() {
    return word;
  }

  /** A unit of a real program takes about a tenth of a second; of the others, far less. */
  public boolean isReal() {
    return kind == Kind.REAL;
  }

  /** By when the JIT compilers have done most of their work. */
  public int warmUpSeconds() {
    return switch (this) {
      case SPRING_BOOT -> 40;
      case JAVAC, RHINO -> 20;
      default -> isReal() ? 8 : 1;
    };
  }

  /** A power of two that holds nearly all its stacks, with the hidden frames that JFR counts. */
  public int framesNeeded() {
    return switch (this) {
      case DEPTH_10, ONE_THREAD, TWO_THREADS -> 16;
      case JSOUP -> 32;
      case MANY_THREADS, VIRTUAL_THREADS, LUCENE, JAVAP -> 64;
      case DEPTH_100, H2, MAZE, RHINO -> 128;
      case JAVAC, SPRING_BOOT -> 256;
      case DEPTH_500 -> 512;
    };
  }

  public Program create() throws IOException {
    return switch (this) {
      case DEPTH_10 -> new Recursion(1, 10, 0);
      case DEPTH_100 -> new Recursion(1, 100, 0);
      case DEPTH_500 -> new Recursion(1, 500, 0);
      case VIRTUAL_THREADS -> new VirtualThreads(1000, 30);
      case MANY_THREADS -> new Recursion(200, 30, 0);
      case ONE_THREAD -> new Recursion(1, 10, Recursion.STEPS_TO_SPARE_MEMORY);
      case TWO_THREADS -> new Recursion(2, 10, Recursion.STEPS_TO_SPARE_MEMORY);
      case MAZE -> new Maze();
      case SPRING_BOOT -> new WebService();
      case RHINO -> new Scripts();
      case JAVAC -> new Javac(Corpus.sources());
      case H2 -> new Database();
      case LUCENE -> new SearchIndex(Corpus.sources());
      case JSOUP -> new Scraper(Corpus.pages());
      case JAVAP -> new Javap(Corpus.sources());
    };
  }
}
