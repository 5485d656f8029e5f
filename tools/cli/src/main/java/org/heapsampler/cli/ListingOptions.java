// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.cli;

import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Option;

/** The options of the commands that print a ranking. */
final class ListingOptions {
  private static final int TEXT_ROWS = 20;

  @Option(names = "--json", description = "Print a JSON array, most important first.")
  boolean json;

  @Option(
      names = {"-n", "--limit"},
      paramLabel = "N",
      converter = Limit.class,
      description = "Print the first N; 0 is all. Default: 20 (census: 10), or all with --json.")
  @Nullable Integer limit;

  int limit() {
    return limitOr(TEXT_ROWS);
  }

  int limitOr(int textRows) {
    return limit != null ? limit : json ? Integer.MAX_VALUE : textRows;
  }

  static final class Limit implements ITypeConverter<Integer> {
    @Override
    public Integer convert(String text) {
      if (!text.strip().matches("\\d{1,9}")) {
        throw Values.refusal(text, "a number of rows");
      }
      int rows = Integer.parseInt(text.strip());
      return rows == 0 ? Integer.MAX_VALUE : rows;
    }
  }
}
