// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.util.List;

/** How a command ended. */
record Result(int status, String out, String err) {
  /** Checks the exit status, and shows all the output if it is another. */
  Result expect(int expected) {
    assertThat(status).as("exit status, after:%n%s%s", out, err).isEqualTo(expected);
    return this;
  }

  /** Returns the output of a successful {@code --json}. */
  List<JsonObject> json() {
    JsonArray array = JsonParser.parseString(expect(0).out).getAsJsonArray();
    return array.asList().stream().map(JsonElement::getAsJsonObject).toList();
  }

  /** Returns the one JSON entry whose name has this part. */
  JsonObject entry(String namePart) {
    List<JsonObject> found =
        json().stream().filter(entry -> name(entry).contains(namePart)).toList();
    assertThat(found).as("entries named %s in %s", namePart, out).hasSize(1);
    return found.get(0);
  }

  static String name(JsonObject entry) {
    return entry.get("name").getAsString();
  }
}
