// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.cli;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import org.heapsampler.analysis.Caveats;
import org.heapsampler.analysis.CollapsedStacks;
import org.heapsampler.analysis.Heaps;
import org.heapsampler.api.Event;
import org.heapsampler.api.Profile;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "convert", description = "Prints folded stacks, for other flame graph tools.")
final class ConvertCommand implements Callable<Integer> {
  private final Console console;

  @Parameters(paramLabel = "FILE", arity = "1..*", description = "Profiles, or folders of them.")
  List<Path> files = List.of();

  @Option(
      names = "--to",
      required = true,
      paramLabel = "FORMAT",
      converter = FormatName.class,
      description = "collapsed")
  Format format = Format.COLLAPSED;

  @Mixin TypeOption typeOption = new TypeOption();

  @Mixin EventOption event = new EventOption();
  @Mixin SumOption sum = new SumOption();

  enum Format {
    COLLAPSED
  }

  static final class FormatName implements ITypeConverter<Format> {
    @Override
    public Format convert(String text) {
      return Values.choice(Format.class, text);
    }
  }

  ConvertCommand(Console console) {
    this.console = console;
  }

  @Override
  public Integer call() throws IOException {
    List<Profile> profiles = sum.applyTo(event.latest(files, Event.HEAP));
    CollapsedStacks.write(profiles, typeOption.of(profiles), console.out());
    console.notes(Heaps.notes(profiles));
    console.notes(Caveats.of(Inputs.ofKind(Event.CENSUS, profiles)));
    return ExitCode.OK;
  }
}
