// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

package org.heapsampler.bench.workloads;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.util.SplittableRandom;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import org.heapsampler.bench.probe.Threads;
import org.heapsampler.bench.workloads.library.Library;

/** Clients keep a Spring Boot service busy over HTTP. They are so plain that it does the work. */
final class WebService implements Program {
  private static final int CLIENTS = 4;
  private static final int REQUESTS_PER_UNIT = 800;

  private volatile ExecutorService workers = Executors.newFixedThreadPool(CLIENTS);
  private final Library library = new Library(request -> workers.execute(request));

  @Override
  public void run(int variant, int units) throws InterruptedException, ExecutionException {
    ExecutorService old = workers;
    workers = Executors.newFixedThreadPool(CLIENTS);
    old.close();
    AtomicInteger client = new AtomicInteger(variant * CLIENTS);
    Threads.run(
        CLIENTS,
        () ->
            visit(
                new SplittableRandom(client.getAndIncrement()),
                units * REQUESTS_PER_UNIT / CLIENTS));
  }

  void stock(int books) {
    library.stock(books);
  }

  private void visit(SplittableRandom random, int requests) throws IOException {
    byte[] buffer = new byte[16 * 1024];
    try (Socket socket = new Socket(InetAddress.ofLiteral("127.0.0.1"), library.port())) {
      socket.setTcpNoDelay(true);
      for (int i = 0; i < requests; i++) {
        String request =
            switch (random.nextInt(4)) {
              case 0 -> "GET /shelves/" + random.nextInt(Library.SHELVES);
              case 1 -> "POST /books/" + random.nextInt(Library.BOOKS) + "/loans";
              default -> "GET /books/" + random.nextInt(Library.BOOKS);
            };
        socket
            .getOutputStream()
            .write((request + " HTTP/1.1\r\nHost: library\r\n\r\n").getBytes(US_ASCII));
        readAnswer(socket, buffer);
      }
    }
  }

  /** Spring sends JSON in chunks, so an answer ends with an empty one. */
  private static void readAnswer(Socket socket, byte[] buffer) throws IOException {
    String end = "\r\n0\r\n\r\n";
    int length = 0;
    do {
      int count = socket.getInputStream().read(buffer, length, buffer.length - length);
      length += Math.max(count, 0);
      if (count <= 0 || !hasAt(buffer, 0, "HTTP/1.1 200")) {
        throw new IOException("the service answered: " + new String(buffer, 0, length, US_ASCII));
      }
    } while (!hasAt(buffer, length - end.length(), end));
  }

  private static boolean hasAt(byte[] buffer, int start, String text) {
    for (int i = 0; i < text.length(); i++) {
      if (buffer[start + i] != text.charAt(i)) {
        return false;
      }
    }
    return true;
  }

  @Override
  public void close() {
    library.close();
    workers.close();
  }
}
