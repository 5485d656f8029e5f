// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.api;

import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.heapsampler.api.HeapSamplerException.Reason;
import org.heapsampler.options.OptionList;

/**
 * The immutable {@code key=value} arguments of a command. What a value means is the VM's to check;
 * this class only sees to it that each arrives as one value, whatever it contains.
 */
final class Arguments {
  static final Arguments NONE = new Arguments(Map.of());

  private static final Pattern KEY = Pattern.compile("[a-z_]+");
  private static final Pattern PLAIN_VALUE = Pattern.compile("[\\w./%+-]+");

  private final Map<String, String> values;

  private Arguments(Map<String, String> values) {
    this.values = values;
  }

  Arguments with(String key, String value) {
    String name = key.strip().toLowerCase(Locale.ROOT);
    if (!KEY.matcher(name).matches()) {
      throw new HeapSamplerException(Reason.BAD_ARGUMENT, "Unknown option \"" + key + "\".");
    }
    if (value.chars().anyMatch(Character::isISOControl) || OptionList.quoted(value).isEmpty()) {
      throw new HeapSamplerException(
          Reason.BAD_ARGUMENT,
          "The value of " + name + " may hold neither control characters nor both kinds of quote.");
    }
    Map<String, String> copy = new LinkedHashMap<>(values);
    copy.put(name, value);
    return new Arguments(copy);
  }

  Arguments with(String key, Duration time) {
    return with(key, time.toMillis() + "ms");
  }

  Arguments without(String key) {
    Map<String, String> copy = new LinkedHashMap<>(values);
    copy.remove(key);
    return new Arguments(copy);
  }

  Optional<String> get(String key) {
    return Optional.ofNullable(values.get(key));
  }

  List<String> toList() {
    return values.entrySet().stream().map(e -> e.getKey() + "=" + quoted(e.getValue())).toList();
  }

  @Override
  public String toString() {
    return String.join(" ", toList());
  }

  private static String quoted(String value) {
    return PLAIN_VALUE.matcher(value).matches() ? value : OptionList.quoted(value).orElseThrow();
  }
}
