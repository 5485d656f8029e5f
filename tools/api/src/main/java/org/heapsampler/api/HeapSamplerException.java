// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.api;

import org.jspecify.annotations.Nullable;

/** A command could not be carried out. The message is written for users and names the remedy. */
public final class HeapSamplerException extends RuntimeException {
  private static final long serialVersionUID = 1;

  /** The kinds of failure that a caller may want to tell apart. */
  public enum Reason {
    /** The JVM was built without the sampler, or with a release too old for the command. */
    NO_SAMPLER,
    /** There is no such process, or it has exited. */
    NO_PROCESS,
    /** The process exists but takes no commands: not a JVM, another user's, or suspended. */
    UNREACHABLE,
    /** A wrong option, or the name of a recording that does not exist. */
    BAD_ARGUMENT,
    /** The recording is already running, or the JVM has no room for another. */
    WRONG_STATE,
    /** Anything else, such as a file that cannot be written. */
    FAILED
  }

  private final Reason reason;

  HeapSamplerException(Reason reason, String message) {
    this(reason, message, null);
  }

  HeapSamplerException(Reason reason, String message, @Nullable Throwable cause) {
    super(message, cause);
    this.reason = reason;
  }

  /** Returns the kind of failure. */
  public Reason reason() {
    return reason;
  }

  /** Translates the exception, given by its class name, with which the VM refused a command. */
  static HeapSamplerException refusal(String exceptionClass, String message) {
    Reason reason =
        switch (exceptionClass) {
          case "java.lang.IllegalArgumentException" -> Reason.BAD_ARGUMENT;
          case "java.lang.IllegalStateException" -> Reason.WRONG_STATE;
          default -> Reason.FAILED;
        };
    return new HeapSamplerException(reason, message);
  }

  /** Each JVM is first asked for its status, so one that lacks another command has a sampler. */
  static HeapSamplerException noCommand(String jvm, String verb) {
    return verb.equals("status") ? noSampler(jvm) : tooOld(jvm, "HeapSampler." + verb);
  }

  static HeapSamplerException tooOld(String jvm, String feature) {
    return new HeapSamplerException(
        Reason.NO_SAMPLER,
        "%s has an earlier release of the heap sampler, without %s. Run the program on a newer"
                .formatted(jvm, feature)
            + " heapsampler JDK.");
  }

  private static HeapSamplerException noSampler(String jvm) {
    return new HeapSamplerException(
        Reason.NO_SAMPLER,
        jvm
            + " has no heap sampler. Run the program on a heapsampler JDK: `make jdk` in a"
            + " heapsampler checkout builds one in build/jdk.");
  }
}
