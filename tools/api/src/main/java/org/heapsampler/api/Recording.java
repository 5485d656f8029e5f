// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.api;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.file.Path;
import java.util.Base64;
import org.heapsampler.api.HeapSamplerException.Reason;
import org.heapsampler.options.FilePattern;

/**
 * A recording in some JVM. It lives there until it is closed, even if this program ends. Safe for
 * use by several threads. Every method throws {@link HeapSamplerException} on failure.
 */
public final class Recording implements AutoCloseable {
  private static final String BEGIN = "-----BEGIN HEAP PROFILE-----";
  private static final String END = "-----END HEAP PROFILE-----";

  private final HeapSampler sampler;
  private final String name;
  private volatile boolean closed;

  Recording(HeapSampler sampler, String name) {
    this.sampler = sampler;
    this.name = name;
  }

  /** Returns the name by which jcmd knows this recording. */
  public String name() {
    return name;
  }

  /** Returns the recording's state and counts. */
  public RecordingStatus status() {
    return sampler.status().recording(name).orElseThrow(() -> unknown(name));
  }

  /** Ends the taking of samples. Those taken stay readable, and their objects are followed on. */
  public void stop() {
    execute("stop", Arguments.NONE);
  }

  /** Returns the profile as Java objects, after a whole-heap collection. */
  public Profile profile() {
    return profile(DumpOptions.defaults());
  }

  /** Returns the profile as Java objects. */
  public Profile profile(DumpOptions options) {
    try {
      return Profile.read(dump(options));
    } catch (IOException e) {
      throw new HeapSamplerException(
          Reason.FAILED, "The JVM's profile cannot be read: " + e.getMessage(), e);
    }
  }

  /** Returns the profile as the content of a {@code .pb.gz} file. No disk is used on the way. */
  public byte[] dump(DumpOptions options) {
    String output = execute("dump", options.arguments().with("file", "-"));
    int begin = output.indexOf(BEGIN);
    int end = output.lastIndexOf(END);
    if (begin < 0 || end < begin) {
      throw new HeapSamplerException(
          Reason.FAILED,
          "The profile arrived incomplete: the JVM is exiting, or the profile is too large to"
              + " send. `jcmd PID HeapSampler.dump file=...` writes one of any size.");
    }
    return decode(output, begin + BEGIN.length(), end);
  }

  /**
   * Has the JVM write the profile to a file, which takes none of its heap. The path is one on that
   * JVM's disk.
   */
  public void dump(DumpOptions options, Path file) {
    String literal = FilePattern.literal(file.toAbsolutePath().toString()).text();
    execute("dump", options.arguments().with("file", literal));
  }

  /** Frees the recording. Harmless when it is already closed or its JVM has exited. */
  @Override
  public synchronized void close() {
    // A second close must not reach the JVM, where the name may by now be someone else's.
    if (closed) {
      return;
    }
    try {
      execute("close", Arguments.NONE);
    } catch (HeapSamplerException e) {
      if (e.reason() != Reason.NO_PROCESS && sampler.status().recording(name).isPresent()) {
        throw e;
      }
    }
    closed = true;
  }

  /** Goes line by line, since this may be the profiled JVM, with no heap to spare for copies. */
  private static byte[] decode(String text, int from, int to) {
    long digits =
        CharBuffer.wrap(text, from, to).chars().filter(c -> c != '\n' && c != '=').count();
    ByteBuffer bytes = ByteBuffer.allocate((int) (digits * 3 / 4));
    for (int start = from; start < to; ) {
      int end = text.indexOf('\n', start);
      bytes.put(Base64.getDecoder().decode(text.substring(start, end)));
      start = end + 1;
    }
    return bytes.array();
  }

  static HeapSamplerException unknown(String name) {
    return new HeapSamplerException(
        Reason.BAD_ARGUMENT, "There is no recording named \"" + name + "\".");
  }

  private String execute(String verb, Arguments arguments) {
    if (closed) {
      throw new HeapSamplerException(Reason.WRONG_STATE, "Recording \"" + name + "\" is closed.");
    }
    return sampler.execute(verb, arguments.with("name", name));
  }
}
