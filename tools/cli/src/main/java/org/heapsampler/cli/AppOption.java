// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0

package org.heapsampler.cli;

import java.util.ArrayList;
import java.util.List;
import org.heapsampler.analysis.Application;
import org.heapsampler.analysis.MissingDataException;
import org.heapsampler.api.Profile;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Option;

/** The option {@code --app}, of the commands that lead with the application's lines. */
final class AppOption {
  @Option(
      names = "--app",
      paramLabel = "PREFIX",
      split = ",",
      converter = Prefix.class,
      description = "The application's packages or classes, if it is not found right: com.acme")
  List<String> prefixes = new ArrayList<>();

  List<Profile> applyTo(List<Profile> profiles) {
    return prefixes.isEmpty() ? profiles : Application.given(prefixes, profiles);
  }

  /** For a summary of work that cannot be done again, which a mistyped prefix must not cost. */
  List<Profile> applyIfFound(List<Profile> profiles, Console console) {
    try {
      return applyTo(profiles);
    } catch (MissingDataException e) {
      console.note("--app is left out: " + e.getMessage());
      return profiles;
    }
  }

  /** Takes a package as an import or a folder writes it, too. */
  static final class Prefix implements ITypeConverter<String> {
    @Override
    public String convert(String text) {
      String prefix = text.strip().replace('/', '.').replaceFirst("\\*+$", "");
      if (prefix.isEmpty()) {
        throw Values.refusal(text, "the start of a package or class, such as com.acme");
      }
      return prefix;
    }
  }
}
