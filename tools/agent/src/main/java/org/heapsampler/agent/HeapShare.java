// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.agent;

/**
 * The part of the application's heap that serving profiles may take, and how it is divided.
 *
 * <p>All that grows with the recording stays on disk. What is on the heap has a limit from here.
 * One profile is made at a time, so the share must hold the larger of a scrape and a page, beside
 * what outlives a request: the {@link Cut}, and the baselines of requests with {@code seconds=}.
 *
 * @param profiles how many a page shows, each with an equal part
 */
record HeapShare(long bytes, int profiles) {
  private static final long LEAST = 4 << 20;
  private static final long MOST = 32 << 20;

  /** At this share a scrape is as large as scrapers accept. */
  private static final long FOR_A_FULL_SCRAPE = 16 << 20;

  /** The page's scripts, the agent's classes and its buffers, whatever the profile. */
  private static final long FIXED_PART_OF_A_PAGE = 2 << 20;

  /** A frame of the page's flame graph takes 900 bytes: eight values, upright and inverted. */
  private static final int BYTES_PER_FLAME_NODE = 3 * 900;

  static HeapShare of(long maxHeap) {
    return new HeapShare(Math.max(LEAST, Math.min(maxHeap / 16, MOST)), 1);
  }

  HeapShare amongTwoProfiles() {
    return new HeapShare(bytes, 2);
  }

  /** Returns the size of a scrape, as a part of what scrapers accept. */
  double scrapeScale() {
    return Math.min(1, (double) bytes / FOR_A_FULL_SCRAPE);
  }

  /** Returns the cache of each of the five files of a {@link DiskTables}. */
  int cacheBytes() {
    return (int) (bytes / 64);
  }

  /** Returns what a whole profile may take for a page. The rest is for its analysis. */
  long pageProfileBytes() {
    return (bytes - FIXED_PART_OF_A_PAGE) / 2 / profiles;
  }

  /** Returns the size of the cut that a page shows instead of a larger profile. */
  double pageScale() {
    return (double) bytes / MOST / profiles;
  }

  /** Gives the flame graphs a third of the share. */
  int flameNodes() {
    return (int) (bytes / BYTES_PER_FLAME_NODE / profiles);
  }
}
