// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.api;

import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.concurrent.ThreadLocalRandom;
import javax.management.MBeanServer;
import javax.management.MBeanServerConnection;
import org.heapsampler.api.HeapSamplerException.Reason;

/**
 * The heap sampler of one JVM: this one, another on this machine, or one reached through JMX.
 *
 * <pre>{@code
 * try (Recording recording = HeapSampler.inThisJvm().start(RecordingOptions.defaults())) {
 *   work();
 *   Files.write(Path.of("heap.pb.gz"), recording.dump(DumpOptions.defaults()));
 * }
 * }</pre>
 *
 * <p>An instance holds no resources and is safe for use by several threads. Every method throws
 * {@link HeapSamplerException} on failure.
 */
public final class HeapSampler {
  private final CommandTransport transport;

  private HeapSampler(CommandTransport transport) {
    this.transport = transport;
  }

  /** Returns the sampler of this JVM, or says how to get a JVM that has one. */
  public static HeapSampler inThisJvm() {
    return connect(ManagementFactory.getPlatformMBeanServer());
  }

  /**
   * Returns the sampler of the JVM whose DiagnosticCommand MBean this server holds, such as one on
   * another machine, reached through JMX. The connection stays the caller's to close.
   */
  public static HeapSampler connect(MBeanServerConnection server) {
    String jvm =
        server instanceof MBeanServer
            ? "This JVM (Java %s in %s)"
                .formatted(Runtime.version(), System.getProperty("java.home"))
            : "The JVM behind the JMX connection";
    return checked(new MBeanTransport(server, jvm));
  }

  /**
   * Returns the sampler of the JVM with this process id. The calling JVM needs no sampler itself. A
   * process that is not a JVM is refused without being sent a signal.
   */
  public static HeapSampler attach(long pid) {
    return pid == ProcessHandle.current().pid() ? inThisJvm() : checked(new AttachTransport(pid));
  }

  private static HeapSampler checked(CommandTransport transport) {
    HeapSampler sampler = new HeapSampler(transport);
    sampler.execute("status", Arguments.NONE);
    return sampler;
  }

  /**
   * Starts a recording; once this returns, every thread is sampling. The name of a stopped
   * recording restarts it empty, and that of a running one is refused.
   */
  public Recording start(RecordingOptions options) {
    String name = options.arguments().get("name").orElseGet(HeapSampler::unusedName);
    if (options.arguments().get(Event.KEY).orElse("").contains("+")) {
      throw new HeapSamplerException(
          Reason.BAD_ARGUMENT, "A recording has one event. Start one recording for each.");
    }
    try {
      execute("start", options.name(name).arguments());
    } catch (HeapSamplerException e) {
      throw String.valueOf(e.getMessage()).startsWith("Unknown option \"event\"")
          ? HeapSamplerException.tooOld(transport.describeJvm(), "the option event")
          : e;
    }
    return new Recording(this, name);
  }

  /** Returns an existing recording, such as {@code default}, which the JVM's flag starts. */
  public Recording recording(String name) {
    if (status().recording(name).isEmpty()) {
      throw Recording.unknown(name);
    }
    return new Recording(this, name);
  }

  /**
   * Counts what is in the heap now, by what holds it. The JVM pauses until the count is complete.
   * It needs no recording and no collection.
   */
  public Profile census() {
    return census(CensusOptions.defaults());
  }

  /** Takes a {@linkplain #census() census} and returns it as Java objects. */
  public Profile census(CensusOptions options) {
    return censusCommand(options).toProfile();
  }

  /**
   * Takes a {@linkplain #census() census} and returns it as the content of a {@code .pb.gz} file.
   * An {@linkplain #attach attached} JVM uses neither its heap nor its disk for that.
   */
  public byte[] dumpCensus(CensusOptions options) {
    return censusCommand(options).toBytes();
  }

  /** Has the JVM write a {@linkplain #census() census} to a file on its own disk. */
  public void dumpCensus(CensusOptions options, Path file) {
    censusCommand(options).toFile(file);
  }

  /** Returns the sampler's use of memory, and all its recordings. */
  public SamplerStatus status() {
    return SamplerStatus.parse(execute("status", Arguments.NONE));
  }

  String execute(String verb, Arguments arguments) {
    return transport.execute(verb, arguments.toList());
  }

  private WritingCommand censusCommand(CensusOptions options) {
    return new WritingCommand(this, "census", options.arguments());
  }

  private static String unusedName() {
    return "api-" + HexFormat.of().toHexDigits(ThreadLocalRandom.current().nextLong());
  }
}
