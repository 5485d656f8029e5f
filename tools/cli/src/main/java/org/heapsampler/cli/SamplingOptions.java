// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.cli;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.heapsampler.api.Event;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** The options that {@code run} and {@code record} share. */
final class SamplingOptions {
  @Spec(Spec.Target.MIXEE)
  @Nullable CommandSpec command;

  @Option(
      names = "--event",
      paramLabel = "KIND",
      split = "[,+]",
      splitSynopsisLabel = ",",
      description = "What to record: ${COMPLETION-CANDIDATES}, or several. Default: heap.")
  List<Event> events = new ArrayList<>();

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
      description = "The longest pause for --paths or a census. Default: 5s.")
  Duration pathsLimit = Duration.ofSeconds(5);

  @Option(names = "--threads", description = "Note each sample's thread, for `top --by thread`.")
  boolean threads;

  @Option(
      names = {"-o", "--output"},
      paramLabel = "FILE",
      description = "A file, or a folder for the default name, <kind>-<pid>-<time>.pb.gz.")
  String output = "";

  /** Returns the kinds to record, and refuses an option that none of them takes. */
  Set<Event> kinds() {
    Set<Event> kinds = events.isEmpty() ? EnumSet.of(Event.HEAP) : EnumSet.copyOf(events);
    CommandLine line = Objects.requireNonNull(command).commandLine();
    refuseUnless(line, kinds, "--rate", Event.HEAP, Event.NATIVE);
    refuseUnless(line, kinds, "--paths", Event.HEAP);
    refuseUnless(line, kinds, "--threads", Event.HEAP, Event.NATIVE);
    refuseUnless(line, kinds, "--paths-limit", Event.HEAP, Event.CENSUS);
    return kinds;
  }

  private static void refuseUnless(
      CommandLine line, Set<Event> kinds, String option, Event... takers) {
    if (Collections.disjoint(kinds, List.of(takers))
        && line.getParseResult().hasMatchedOption(option)) {
      throw new ParameterException(
          line,
          option
              + " does not apply to --event "
              + kinds.stream().map(Event::id).collect(Collectors.joining(",")));
    }
  }

  /** With several kinds, {@code -o out.pb.gz} gives {@code out.KIND.pb.gz}. */
  ProfileName name(Event kind) {
    ProfileName name = ProfileName.parse(output, kind);
    return kinds().size() > 1 && !ProfileName.isFolder(output) ? name.withSuffix("." + kind) : name;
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
