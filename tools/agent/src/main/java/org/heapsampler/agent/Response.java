// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.agent;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Map;

/** A whole answer. It is made before any of it is sent, so a slow client holds no lock. */
record Response(int status, String contentType, Body body, Map<String, String> headers) {

  static Response text(int status, String message, Map<String, String> headers) {
    return new Response(status, "text/plain; charset=utf-8", line(message), headers);
  }

  static Response json(String json) {
    return new Response(200, "application/json", line(json), Map.of());
  }

  static Response html(Body page) {
    return new Response(200, "text/html; charset=utf-8", page, Map.of());
  }

  static Response download(String fileName, Body content) {
    return new Response(
        200,
        "application/octet-stream",
        content,
        Map.of("Content-Disposition", "attachment; filename=\"" + fileName + "\""));
  }

  private static Body line(String text) {
    return new Body.Small((text + "\n").getBytes(UTF_8));
  }
}
