// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.api;

import java.nio.file.Path;
import org.heapsampler.api.HeapSamplerException.Reason;

/**
 * A recording in some JVM. It lives there until it is closed, even if this program ends. Safe for
 * use by several threads. Every method throws {@link HeapSamplerException} on failure.
 */
public final class Recording implements AutoCloseable {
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
    execute("stop");
  }

  /**
   * Returns the profile as Java objects. A heap recording runs a whole-heap collection first, a
   * native recording does not, and a census recording takes a census.
   */
  public Profile profile() {
    return profile(DumpOptions.defaults());
  }

  /** Returns the profile as Java objects. */
  public Profile profile(DumpOptions options) {
    return dumpCommand(options).toProfile();
  }

  /** Returns the profile as the content of a {@code .pb.gz} file. No disk is used on the way. */
  public byte[] dump(DumpOptions options) {
    return dumpCommand(options).toBytes();
  }

  /**
   * Has the JVM write the profile to a file, which takes none of its heap. The path is one on that
   * JVM's disk.
   */
  public void dump(DumpOptions options, Path file) {
    dumpCommand(options).toFile(file);
  }

  /** Frees the recording. Harmless when it is already closed or its JVM has exited. */
  @Override
  public synchronized void close() {
    // A second close must not reach the JVM, where the name may by now be someone else's.
    if (closed) {
      return;
    }
    try {
      execute("close");
    } catch (HeapSamplerException e) {
      if (e.reason() != Reason.NO_PROCESS && sampler.status().recording(name).isPresent()) {
        throw e;
      }
    }
    closed = true;
  }

  static HeapSamplerException unknown(String name) {
    return new HeapSamplerException(
        Reason.BAD_ARGUMENT, "There is no recording named \"" + name + "\".");
  }

  private WritingCommand dumpCommand(DumpOptions options) {
    return new WritingCommand(sampler, "dump", named(options.arguments()));
  }

  private void execute(String verb) {
    sampler.execute(verb, named(Arguments.NONE));
  }

  private Arguments named(Arguments arguments) {
    if (closed) {
      throw new HeapSamplerException(Reason.WRONG_STATE, "Recording \"" + name + "\" is closed.");
    }
    return arguments.with("name", name);
  }
}
