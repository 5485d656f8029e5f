// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.agent;

import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Map;
import java.util.concurrent.Semaphore;
import org.heapsampler.api.HeapSamplerException;

/** Takes one request from its headers to the last byte of its answer. */
final class Handler implements HttpHandler {
  /** The disk that answers may hold while slow clients read them. */
  private static final int MAX_BYTES_IN_FLIGHT = 16 << 20;

  /** The server keeps a buffer of twice the largest write with each connection. */
  private static final int WRITE_BYTES = 8 << 10;

  private final Guard guard;
  private final Routes routes;
  private final Workers workers;
  private final Semaphore bytesInFlight = new Semaphore(MAX_BYTES_IN_FLIGHT);

  Handler(Guard guard, Routes routes, Workers workers) {
    this.guard = guard;
    this.routes = routes;
    this.workers = workers;
  }

  @Override
  public void handle(HttpExchange exchange) throws IOException {
    try (exchange) {
      Response response = answer(exchange);
      try (Body body = response.body()) {
        sendIfThereIsRoom(exchange, response, body.size());
      }
    }
  }

  private void sendIfThereIsRoom(HttpExchange exchange, Response response, long size)
      throws IOException {
    int held = size <= WRITE_BYTES ? 0 : (int) Math.min(size, MAX_BYTES_IN_FLIGHT);
    if (!bytesInFlight.tryAcquire(held)) {
      send(exchange, Refusal.busy("Other clients are still reading their answers.").response());
      return;
    }
    try {
      send(exchange, response);
    } finally {
      bytesInFlight.release(held);
    }
  }

  private Response answer(HttpExchange exchange) throws IOException {
    try {
      guard.check(exchange.getRequestHeaders());
      Request request = Request.read(exchange);
      return workers.offTheClock(() -> routes.answer(request));
    } catch (Refusal refusal) {
      return refusal.response();
    } catch (HeapSamplerException e) {
      int status =
          switch (e.reason()) {
            case BAD_ARGUMENT -> 400;
            case WRONG_STATE -> 409;
            default -> 500;
          };
      return Response.text(status, String.valueOf(e.getMessage()), Map.of());
    } catch (RuntimeException | OutOfMemoryError e) {
      return Response.text(500, "The agent failed: " + e, Map.of());
    }
  }

  private static void send(HttpExchange exchange, Response response) throws IOException {
    Headers headers = exchange.getResponseHeaders();
    headers.set("Content-Type", response.contentType());
    headers.set("X-Content-Type-Options", "nosniff");
    headers.set("X-Frame-Options", "DENY");
    headers.set("Cache-Control", "no-store");
    response.headers().forEach(headers::set);
    if (exchange.getRequestMethod().equals("HEAD")) {
      exchange.sendResponseHeaders(response.status(), -1);
      return;
    }
    exchange.sendResponseHeaders(response.status(), response.body().size());
    // Closing the stream reports a failed write, on which the server frees the connection.
    try (OutputStream out = exchange.getResponseBody();
        InputStream in = response.body().open()) {
      byte[] piece = new byte[WRITE_BYTES];
      for (int count = in.read(piece); count >= 0; count = in.read(piece)) {
        out.write(piece, 0, count);
      }
    }
  }
}
