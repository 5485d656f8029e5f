// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

package heapsampler.jvmti;

import heapsampler.Check;

/** A JVMTI function returned an error. */
public final class JvmtiException extends RuntimeException {
  public static final int NONE = 0;
  public static final int NOT_AVAILABLE = 98;
  public static final int MUST_POSSESS_CAPABILITY = 99;
  public static final int NULL_POINTER = 100;
  public static final int ILLEGAL_ARGUMENT = 103;
  public static final int OUT_OF_MEMORY = 110;
  public static final int WRONG_PHASE = 112;
  public static final int UNATTACHED_THREAD = 115;

  private static final long serialVersionUID = 1;

  private final int error;

  JvmtiException(int error) {
    super("JVMTI error " + error);
    this.error = error;
  }

  public static int errorOf(Runnable call) {
    try {
      call.run();
      return NONE;
    } catch (JvmtiException e) {
      return e.error;
    }
  }

  public static void expect(int error, Runnable call) {
    Check.equal(error, errorOf(call), "JVMTI error");
  }

  /** Makes a call that may fail with this error and no other, and says whether it succeeded. */
  public static boolean tolerate(int error, Runnable call) {
    try {
      call.run();
      return true;
    } catch (JvmtiException e) {
      if (e.error != error) {
        throw e;
      }
      return false;
    }
  }
}
