// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.agent;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import java.io.IOException;
import java.net.URLDecoder;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;

/**
 * What a client asks for.
 *
 * @param parameters those of the query and of a form in the body, by lower-case name; as in Go, one
 *     with an empty value counts as absent
 */
record Request(String method, String path, Map<String, String> parameters) {
  private static final int MAX_BODY_BYTES = 1024;

  static Request read(HttpExchange exchange) throws IOException {
    byte[] body = exchange.getRequestBody().readNBytes(MAX_BODY_BYTES + 1);
    if (body.length > MAX_BODY_BYTES) {
      throw new Refusal(413, "A request's body has at most " + MAX_BODY_BYTES + " bytes.");
    }
    String query = Objects.requireNonNullElse(exchange.getRequestURI().getRawQuery(), "");
    Map<String, String> parameters = new HashMap<>();
    for (String parameter : (query + "&" + new String(body, UTF_8)).split("&", -1)) {
      String[] pair = parameter.split("=", 2);
      String name = decode(pair[0]).toLowerCase(Locale.ROOT);
      String value = pair.length == 2 ? decode(pair[1]) : "true";
      if (!name.isEmpty() && !value.isEmpty() && parameters.put(name, value) != null) {
        throw new Refusal(400, "The parameter " + name + " is given twice.");
      }
    }
    return new Request(exchange.getRequestMethod(), exchange.getRequestURI().getPath(), parameters);
  }

  /** A misspelt parameter would otherwise give an answer to another question, with no warning. */
  void requireOnly(List<String> known) {
    for (String name : parameters.keySet()) {
      if (!known.contains(name)) {
        String taken = known.isEmpty() ? "none" : String.join(" and ", known);
        throw new Refusal(
            400, "Unknown parameter \"%s\". %s takes %s.".formatted(name, path, taken));
      }
    }
  }

  /** Go takes any positive number for yes. */
  boolean flag(String name) {
    String value = parameters.getOrDefault(name, "0").toLowerCase(Locale.ROOT);
    if (!value.matches("\\d+|true|false")) {
      throw new Refusal(400, name + " must be 0 or 1.");
    }
    return !value.matches("0+|false");
  }

  private static String decode(String text) {
    try {
      return URLDecoder.decode(text, UTF_8).strip();
    } catch (IllegalArgumentException e) {
      throw new Refusal(400, "A parameter has a malformed escape.");
    }
  }
}
