// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.options;

import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** A list of {@code key=value} options. Spaces around either, and a key's case, do not matter. */
public final class OptionList {
  private final Map<String, String> values;

  private OptionList(Map<String, String> values) {
    this.values = values;
  }

  /**
   * Reads a list in which each key comes at most once.
   *
   * @param keys all that are allowed, in lower case
   * @param flags those of the keys that mean {@code true} when they stand alone
   * @throws WrongOptionException if a key is unknown, is repeated or lacks its value
   */
  public static OptionList parse(
      String text, char separator, List<String> keys, Set<String> flags) {
    Map<String, String> values = new HashMap<>();
    for (String option : text.split(Pattern.quote(String.valueOf(separator)), -1)) {
      if (option.isBlank()) {
        continue;
      }
      String[] pair = option.split("=", 2);
      String key = pair[0].strip().toLowerCase(Locale.ROOT);
      // The value is left out of this message: it may be a token, given under a guessed name.
      if (!keys.contains(key)) {
        throw new WrongOptionException(
            "Unknown option \"%s\". The options are %s.".formatted(key, String.join(", ", keys)));
      }
      String value = pair.length == 2 ? pair[1].strip() : flags.contains(key) ? "true" : "";
      if (value.isEmpty()) {
        throw new WrongOptionException("The option " + key + " needs a value.");
      }
      if (values.put(key, value) != null) {
        throw new WrongOptionException("The option " + key + " is given twice.");
      }
    }
    return new OptionList(values);
  }

  /**
   * Returns a value in the quotes that make the JVM take it as one, whatever separators it holds.
   * There are none for a value with both kinds of quote, since the JVM has no escape, nor for one
   * with a line break, which the JVM reads as the start of another command.
   */
  public static Optional<String> quoted(String value) {
    String quote = value.contains("\"") ? "'" : "\"";
    return value.contains(quote) || value.contains("\n")
        ? Optional.empty()
        : Optional.of(quote + value + quote);
  }

  /** Returns an option's value, if it was given. */
  public Optional<String> text(String key) {
    return Optional.ofNullable(values.get(key));
  }

  /** Returns an option that must be a whole number from 0 to {@code max}, if it was given. */
  public Optional<Integer> number(String key, int max) {
    return text(key)
        .map(
            value -> {
              if (!value.matches("\\d{1,9}") || Integer.parseInt(value) > max) {
                throw new WrongOptionException(
                    key + "=" + value + " is not a number from 0 to " + max + ".");
              }
              return Integer.parseInt(value);
            });
  }

  /** Returns an option that must be {@code true} or {@code false}, if it was given. */
  public Optional<Boolean> flag(String key) {
    return text(key)
        .map(
            value -> {
              if (!value.equalsIgnoreCase("true") && !value.equalsIgnoreCase("false")) {
                throw new WrongOptionException(key + "=" + value + " is neither true nor false.");
              }
              return Boolean.parseBoolean(value);
            });
  }
}
