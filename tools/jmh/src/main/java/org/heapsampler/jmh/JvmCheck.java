// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.jmh;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import org.heapsampler.api.HeapSampler;
import org.heapsampler.api.HeapSamplerException;
import org.openjdk.jmh.profile.ProfilerException;
import org.openjdk.jmh.util.Utils;

/** Tries a recording on the JVM that a benchmark will be forked on, which may not be JMH's own. */
final class JvmCheck {
  private JvmCheck() {}

  static void run(String jvm, ProfilerOptions options) throws ProfilerException {
    if (jvm.equals(Utils.getCurrentJvm())) {
      inThisJvm(options);
      return;
    }
    ProcessBuilder check = new ProcessBuilder(jvm, JvmCheck.class.getName(), options.text());
    check.environment().put("CLASSPATH", System.getProperty("java.class.path"));
    try {
      Process process = check.redirectErrorStream(true).start();
      String output = new String(process.getInputStream().readAllBytes(), UTF_8).strip();
      if (process.waitFor() != 0) {
        throw new ProfilerException("-prof heapsampler cannot work on " + jvm + ":\n" + output);
      }
    } catch (IOException e) {
      throw new ProfilerException(e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new ProfilerException(e);
    }
  }

  /** The check's other half, in the JVM that is checked. */
  public static void main(String[] arguments) {
    try {
      inThisJvm(ProfilerOptions.parse(arguments[0]));
    } catch (ProfilerException e) {
      System.out.println(e.getMessage());
      System.exit(1);
    }
  }

  private static void inThisJvm(ProfilerOptions options) throws ProfilerException {
    try {
      HeapSampler.inThisJvm().start(options.recording()).close();
    } catch (HeapSamplerException e) {
      boolean stock = e.reason() == HeapSamplerException.Reason.NO_SAMPLER;
      throw new ProfilerException(
          "heapsampler: "
              + e.getMessage()
              + (stock ? " JMH's option -jvm JDK/bin/java forks the benchmarks on it." : ""));
    }
  }
}
