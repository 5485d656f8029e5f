// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

package heapsampler;

/** Allocates byte arrays of known size at one known site. Uses java.base alone. */
public final class Allocate {
  /** The header of an array; a compact one is padded to the same total. */
  private static final int HEADER = 16;

  /**
   * The class's only string, made here at once. Otherwise the JVM would allocate it when it queues
   * {@link #array} for compilation, and so at that very site.
   */
  private static final String SITE = "heapsampler.Allocate.array".intern();

  /** Keeps the compiler from removing an allocation. */
  public static volatile Object sink;

  private Allocate() {}

  /** An array that takes this many bytes of heap, a multiple of 16. */
  public static byte[] array(int size) {
    return new byte[size - HEADER];
  }

  public static Object[] arrays(int count, int size) {
    Object[] arrays = new Object[count];
    for (int i = 0; i < count; i++) {
      arrays[i] = array(size);
    }
    return arrays;
  }

  public static void garbage(int count, int size) {
    for (int i = 0; i < count; i++) {
      sink = array(size);
    }
    sink = null;
  }

  /** Each bit of the path picks one of two lines, so each path has a stack of its own. */
  public static void garbageAtEndOf(int path, int depth, int size) {
    if (depth == 0) {
      sink = array(size);
    } else if ((path & 1) == 0) {
      garbageAtEndOf(path / 2, depth - 1, size);
    } else {
      garbageAtEndOf(path >> 1, depth - 1, size);
    }
  }

  /** The rows of all these arrays. */
  public static Rows rows(Profile profile) {
    return profile.rows().at(SITE);
  }

  /** The rows of the arrays of one size. Tests keep their sizes over a factor of two apart. */
  public static Rows rows(Profile profile, int size) {
    return rows(profile).ofSize(size);
  }
}
