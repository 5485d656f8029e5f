// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.options;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OptionListTest {
  private static OptionList parse(String text) {
    return OptionList.parse(text, ';', List.of("dir", "top", "fast"), Set.of("fast"));
  }

  @Test
  void caseSpacesAndEmptyEntriesDoNotMatter() {
    OptionList options = parse(" DIR = a=b,C ;; Top=007\r\n;fast;");

    assertThat(options.text("dir")).hasValue("a=b,C");
    assertThat(options.number("top", 7)).hasValue(7);
    assertThat(options.flag("fast")).hasValue(true);
    assertThat(parse("").number("top", 7)).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "top, top needs a value",
    "fast=, fast needs a value",
    "top=1;TOP=1, top is given twice",
    "tip=1, Unknown option \"tip\"",
    "top=8, from 0 to 7",
    "top=99999999999, from 0 to 7",
    "fast=yes, neither true nor false"
  })
  void aWrongOptionIsNamed(String text, String message) {
    assertThatThrownBy(
            () -> {
              parse(text).number("top", 7);
              parse(text).flag("fast");
            })
        .isInstanceOf(WrongOptionException.class)
        .hasMessageContaining(message);
  }

  @Test
  void aValueGetsTheQuotesThatItDoesNotHold() {
    assertThat(OptionList.quoted("it's")).hasValue("\"it's\"");
    assertThat(OptionList.quoted("a\"b")).hasValue("'a\"b'");
    assertThat(OptionList.quoted("'\"")).isEmpty();
    assertThat(OptionList.quoted("a\nb")).isEmpty();
  }
}
