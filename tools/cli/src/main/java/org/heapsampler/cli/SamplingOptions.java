// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.cli;

import java.time.Duration;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Option;

/** The options that {@code run} and {@code record} share. */
final class SamplingOptions {
  @Option(
      names = "--rate",
      paramLabel = "R",
      defaultValue = "512k",
      converter = Rate.class,
      description = "Mean bytes between samples; 0 takes every allocation. Default: 512k.")
  long rate;

  @Option(names = "--paths", description = "Find what keeps objects alive, in a pause.")
  boolean paths;

  @Option(
      names = "--paths-limit",
      paramLabel = "TIME",
      description = "The longest pause for --paths. Default: 5s.")
  Duration pathsLimit = Duration.ofSeconds(5);

  @Option(names = "--threads", description = "Note each sample's thread, for `top --by thread`.")
  boolean threads;

  @Option(
      names = {"-o", "--output"},
      paramLabel = "FILE",
      description = "A file, or a folder for the default name, heap-<pid>-<time>.pb.gz.")
  String output = "";

  ProfileName name() {
    return ProfileName.parse(output);
  }

  /** Under {@code run}, a wrong rate would otherwise show only when some script starts a JVM. */
  static final class Rate implements ITypeConverter<Long> {
    @Override
    public Long convert(String text) {
      long bytes = Values.bytes(text);
      if (bytes > Integer.MAX_VALUE) {
        throw Values.refusal(text, "below 2g");
      }
      return bytes;
    }
  }
}
