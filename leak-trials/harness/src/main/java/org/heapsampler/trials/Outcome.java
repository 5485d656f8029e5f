// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

package org.heapsampler.trials;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** How a verdict did on one leak, or on a healthy program. */
enum Outcome {
  RIGHT("Right line and holder"),
  WRONG_HOLDER("Wrong holder"),
  BELOW_FLOOR("Missed, below the stated floor"),
  CANNOT_TELL("Cannot tell"),
  MISSED("Missed beside other suspects"),
  FALSE_ALL_CLEAR("False all-clear"),
  CLEARED("Cleared"),
  UNJUDGED("Cannot tell"),
  POSSIBLE("Possible"),
  LIKELY("Likely");

  static final List<Outcome> OF_LEAKS =
      List.of(RIGHT, WRONG_HOLDER, BELOW_FLOOR, CANNOT_TELL, MISSED, FALSE_ALL_CLEAR);
  static final List<Outcome> OF_HEALTHY = List.of(CLEARED, UNJUDGED, POSSIBLE, LIKELY);

  private static final Pattern FLOOR = Pattern.compile("leak of under ([\\d.]+) ([KMG])iB");

  final String title;

  Outcome(String title) {
    this.title = title;
  }

  /** Returns one for each of the subject's leaks, or one for a healthy subject. */
  static List<Outcome> of(Trial trial) throws IOException {
    List<JsonObject> suspects =
        JsonParser.parseString(trial.read(Trial.SUSPECTS)).getAsJsonArray().asList().stream()
            .map(JsonElement::getAsJsonObject)
            .filter(suspect -> !text(suspect, "confidence").equals("soft"))
            .toList();
    String notes = trial.read(Trial.NOTES);
    boolean isJudged = !notes.contains("Cannot tell");
    if (trial.subject().leaks().isEmpty()) {
      boolean isLikely =
          suspects.stream().anyMatch(suspect -> text(suspect, "confidence").equals("likely"));
      return List.of(
          isLikely ? LIKELY : !suspects.isEmpty() ? POSSIBLE : isJudged ? CLEARED : UNJUDGED);
    }
    List<Outcome> outcomes = new ArrayList<>();
    for (Truth leak : trial.subject().leaks()) {
      List<JsonObject> named =
          suspects.stream().filter(suspect -> leak.hasLine(text(suspect, "name"))).toList();
      if (!named.isEmpty()) {
        outcomes.add(
            !trial.route().takesPaths()
                    || leak.holder().matcher(text(named.getFirst(), "holder")).find()
                ? RIGHT
                : WRONG_HOLDER);
      } else if (!isJudged) {
        outcomes.add(CANNOT_TELL);
      } else if (leakedBytes(trial, leak) < floor(notes)) {
        outcomes.add(BELOW_FLOOR);
      } else {
        outcomes.add(suspects.isEmpty() ? FALSE_ALL_CLEAR : MISSED);
      }
    }
    return outcomes;
  }

  private static String text(JsonObject suspect, String key) {
    return suspect.has(key) ? suspect.get(key).getAsString() : "";
  }

  private static long leakedBytes(Trial trial, Truth leak) throws IOException {
    // A small program goes on leaking after `record` has stopped sampling.
    String output = trial.read(Trial.OUTPUT);
    int end = output.indexOf("trial millis " + trial.subject().traffic().toMillis() + "\n");
    return Pattern.compile("trial leaked:" + leak.name() + " (\\d+)")
        .matcher(trial.route() == Route.RECORD && end >= 0 ? output.substring(0, end) : output)
        .results()
        .mapToLong(line -> Long.parseLong(line.group(1)))
        .max()
        .orElseThrow(() -> new IOException(trial.name() + " never said what it had leaked"));
  }

  private static double floor(String notes) {
    Matcher floor = FLOOR.matcher(notes);
    return floor.find()
        ? Double.parseDouble(floor.group(1)) * Math.pow(1024, 1 + "KMG".indexOf(floor.group(2)))
        : 0;
  }
}
