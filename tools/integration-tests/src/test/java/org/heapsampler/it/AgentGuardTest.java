// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.it;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AgentGuardTest {
  private static final String HEAP = "/debug/pprof/heap";
  private static Service service;
  private static ExecutorService clients;

  @BeforeAll
  static void start() throws IOException {
    service = new Service("allowhost=Orders.test+orders", "-XX:+UseSerialGC", "-Xms256m");
    clients = Executors.newCachedThreadPool();
  }

  @AfterAll
  static void end() {
    service.close();
    clients.shutdown();
  }

  @ParameterizedTest
  @CsvSource({
    "Host: localhost:1234,            200",
    "Host: LOCALHOST,                 200",
    "Host: [::1]:6060,                200",
    "Host: orders.test:6060,          200",
    "Host: foreign.test,              403",
    "Host: 127.0.0.1.foreign.test,    403",
    "Host: localhost.foreign.test:80, 403",
    "Host: 192.0.2.1,                 403",
    "Origin: http://foreign.test,     403",
    "Origin: http://127.0.0.1:1,      403",
    "Origin: null,                    403",
    "Sec-Fetch-Site: cross-site,      403",
    "Sec-Fetch-Site: none,            200"
  })
  void onlyTheAgentsOwnNamesAndPagesAreServed(String header, int status) throws IOException {
    assertThat(service.get("/status", header).status()).isEqualTo(status);
  }

  @Test
  void aRefusedRequestChangesNothing() throws IOException {
    assertThat(service.post("/stop", "Origin: http://foreign.test").status()).isEqualTo(403);
    assertThat(service.get("/status", "Origin: http://" + service.authority()).body())
        .contains("\"running\"");
  }

  @Test
  void noRequestNamesAFile(@TempDir Path folder) throws IOException {
    Path file = folder.resolve("profile");
    service.post("/stop");
    for (String query : List.of("file=", "rate=1k+file=", "rate=1k,file=", "rate=1k%0Afile=")) {
      assertThat(service.post("/start?" + query + file).status()).as(query).isEqualTo(400);
    }
    assertThat(service.post("/start").status()).isEqualTo(200);
    service.get(HEAP + "?file=" + file).profile();
    assertThat(folder).isEmptyDirectory();
  }

  @ParameterizedTest
  @CsvSource({
    "/debug/pprof/heap?seconds=99999999999999999999, 400, 1 to 300",
    "/debug/pprof/heap?seconds=301,                  400, 1 to 300",
    "/debug/pprof/heap?seconds=-1,                   400, 1 to 300",
    "/debug/pprof/heap?gc=maybe,                     400, gc must be",
    "/debug/pprof/heap?gc=1&gc=0,                    400, twice",
    "/debug/pprof/heap?debug=1,                      400, no text format",
    "/?cg=1,                                         400, \"cg\". / takes gc and paths.",
    "/heap.pb.gz?gc=1&seconds=5,                     400, \"seconds\". /heap.pb.gz takes gc and paths.",
    "/heap.pb.gz?paths=all,                          400, paths must be",
    "/census.pb.gz?pathslimit=1h,                    400, /census.pb.gz takes none.",
    "/status?gc=1,                                   400, \"gc\". /status takes none.",
    "/debug/pprof/profile,                           404, /debug/pprof/heap"
  })
  void aWrongRequestIsToldWhy(String target, int status, String cause) throws IOException {
    Service.Answer answer = service.get(target);
    assertThat(answer.status()).isEqualTo(status);
    assertThat(answer.body()).contains(cause);
  }

  @Test
  void anUnknownParameterStopsNothingAndIsIgnoredOnlyWhereGoIgnoresIt() throws IOException {
    assertThat(service.post("/stop?name=other").status()).isEqualTo(400);
    assertThat(service.get("/status").body()).contains("\"running\"");
    assertThat(service.get(HEAP + "?name=other").status()).isEqualTo(200);
  }

  @Test
  void theTokenIsRequiredEverywhereAndNeverShown(@TempDir Path folder) throws Exception {
    Path file = Files.writeString(folder.resolve("token"), "\uFEFFs3cret-Token\r\n");
    try (Service guarded = new Service("tokenfile=" + file)) {
      for (String target : List.of("/", "/status", HEAP, "/heap.pb.gz", "/stop", "/nothing")) {
        assertThat(guarded.get(target).status()).as(target).isEqualTo(401);
      }
      for (String wrong : List.of("Bearer s3cret", "Bearer s3cret-token", "Bearer", "Basic ?")) {
        assertThat(guarded.get("/status", "Authorization: " + wrong).status()).isEqualTo(401);
      }
      Service.Answer status = guarded.get("/status", "Authorization: bearer s3cret-Token");
      assertThat(status.body()).contains("running").doesNotContain("s3cret");
      assertThat(Service.goTop(folder, "http://me:s3cret-Token@" + guarded.authority() + HEAP))
          .contains("Type: inuse_space");
      assertThat(guarded.application.finish(0)).doesNotContain("s3cret");
    }
  }

  @Test
  void slowClientsTakeBoundedThreadsAndDoNotKeepOthersOut() throws IOException {
    List<Socket> slow = new ArrayList<>();
    try {
      while (slow.size() < 150) {
        Socket socket = service.connect();
        slow.add(socket);
        socket.getOutputStream().write(service.request("GET", HEAP, ""), 0, 20);
      }
      assertThat(service.get("/status").status()).isEqualTo(200);
      assertThat(Integer.parseInt(service.application.ask("threads"))).isLessThan(64 + 20);
    } finally {
      for (Socket socket : slow) {
        socket.close();
      }
    }
  }

  @ParameterizedTest
  @CsvSource({"/debug/pprof/heap, 0", "/debug/pprof/heap, 20", "/status, 1000", "/, 1000"})
  void clientsThatHangUpDoNotUseUpTheConnections(String target, int bytesSent) throws Exception {
    byte[] request = service.request("GET", target, "");
    for (int client = 1; client <= 300; client++) {
      try (Socket socket = service.connect()) {
        socket.setSoLinger(true, 0);
        socket.getOutputStream().write(request, 0, Math.min(bytesSent, request.length));
      }
      if (client % 50 == 0) {
        assertThat(service.get(target).status()).isEqualTo(200);
      }
    }
  }

  @Test
  void connectionsPastTheLimitAreClosed() throws IOException {
    List<Socket> silent = new ArrayList<>();
    try (Service flooded = new Service("")) {
      while (silent.size() < 400) {
        silent.add(flooded.connect());
      }
      assertThat(silent.get(399).getInputStream().read()).isEqualTo(-1);
      try (var files = Files.list(Path.of("/proc/" + flooded.application.pid() + "/fd"))) {
        assertThat(files.count()).isLessThan(256 + 30);
      }
    } finally {
      for (Socket socket : silent) {
        socket.close();
      }
    }
  }

  @Test
  void repeatedRequestsCauseAtMostOneCollectionASecondAfterTheFirstEleven() throws Exception {
    long start = System.nanoTime();
    List<Service.Answer> answers = new ArrayList<>();
    while (answers.size() < 40) {
      answers.add(service.get("/heap.pb.gz?gc=1"));
    }
    long allowed = 11 + (System.nanoTime() - start) / 1_000_000_000;

    long collected = 0;
    for (Service.Answer answer : answers) {
      boolean done = answer.profile().comment("collection").orElseThrow().equals("done");
      assertThat(answer.head().contains("heapsampler-collection: skipped")).isEqualTo(!done);
      collected += done ? 1 : 0;
    }
    assertThat(collected).isBetween(1L, allowed);
  }

  @Test
  void manyClientsAreAllServed() throws Exception {
    Callable<Integer> client = () -> service.get(HEAP).status();
    for (Future<Integer> status : clients.invokeAll(Collections.nCopies(60, client))) {
      assertThat(status.get()).isEqualTo(200);
    }
  }

  @Test
  void aFifthOpenWindowIsRefused() throws Exception {
    try (Service watched = new Service("")) {
      Callable<Integer> client = () -> watched.get(HEAP + "?seconds=300").status();
      assertThat(clients.invokeAny(Collections.nCopies(5, client))).isEqualTo(429);
    }
  }
}
