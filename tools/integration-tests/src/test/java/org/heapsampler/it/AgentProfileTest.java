// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.heapsampler.api.SampleType.ALLOC_OBJECTS;
import static org.heapsampler.api.SampleType.ALLOC_SPACE;
import static org.heapsampler.api.SampleType.INUSE_OBJECTS;
import static org.heapsampler.api.SampleType.INUSE_SPACE;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.FutureTask;
import java.util.zip.GZIPInputStream;
import org.heapsampler.api.Frame;
import org.heapsampler.api.Profile;
import org.heapsampler.api.SampleType;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AgentProfileTest {
  private static final String HEAP = "/debug/pprof/heap";

  /** An array of 1 KiB is missed once in e^64 times, so its counts are exact. */
  private static final String FINE = "rate=16";

  private static Service service;

  @BeforeAll
  static void start() throws IOException {
    service = new Service("start=false");
    assertThat(service.get(HEAP).body()).contains("POST /start");
    assertThat(status(service.get("/status")).get("state").getAsString()).isEqualTo("none");
  }

  @AfterAll
  static void end() {
    service.close();
  }

  /** Leaves a stopped recording that has seen the application obey one command. */
  private static void record(String command) throws IOException {
    service.application.ask("free");
    service.post("/stop");
    assertThat(service.post("/start?" + FINE).status()).isEqualTo(200);
    service.application.ask(command);
    assertThat(service.post("/stop").status()).isEqualTo(200);
  }

  private static JsonObject status(Service.Answer answer) {
    assertThat(answer.head()).contains("content-type: application/json");
    return JsonParser.parseString(answer.body()).getAsJsonObject();
  }

  @Test
  void aScrapeHasGosShapeAndTheTrueCounts() throws Exception {
    record("leak 500");
    Profile scrape = service.getCollected(HEAP).profile();

    assertThat(scrape.types())
        .containsExactly(ALLOC_OBJECTS, ALLOC_SPACE, INUSE_OBJECTS, INUSE_SPACE);
    assertThat(scrape.duration()).isZero();
    assertThat(scrape.rate()).isEqualTo(16);
    assertThat(scrape.rows()).allMatch(row -> row.className().isEmpty());
    assertThat(Rows.byAddresses(scrape, ALLOC_SPACE)).hasSameSizeAs(scrape.rows());
    assertThat(Rows.at(scrape, "leak", ALLOC_OBJECTS)).isEqualTo(500);
    assertThat(Rows.at(scrape, "leak", INUSE_SPACE)).isEqualTo(500L * Application.ARRAY_BYTES);

    service.application.ask("free");
    assertThat(Rows.at(service.getCollected(HEAP).profile(), "leak", INUSE_SPACE)).isZero();
  }

  @Test
  void goToolPprofReadsBothEndpoints(@TempDir Path scratch) throws Exception {
    record("leak 4096");
    service.getCollected(HEAP);
    String base = "http://" + service.authority() + "/debug/pprof/";
    assertThat(Service.goTop(scratch, base + "heap"))
        .contains("Type: inuse_space")
        .containsPattern("4(096kB|MB) .* org.heapsampler.it.Application.leak\n")
        .doesNotContain("symboliz");
    assertThat(Service.goTop(scratch, base + "allocs")).contains("Type: alloc_space");
  }

  @Test
  void theWholeProfileAndTheReportAreServedToo() throws Exception {
    record("leak 500");
    Profile whole = service.getCollected("/heap.pb.gz").profile();
    assertThat(whole.types()).isEqualTo(SampleType.ofHeapProfile());
    assertThat(whole.rows()).anyMatch(row -> row.className().orElseThrow().equals("byte[]"));

    Service.Answer report = service.get("/");
    assertThat(report.head()).contains("content-type: text/html; charset=utf-8");
    assertThat(report.body()).contains("Application.leak");
  }

  @Test
  void aRestartGivesNewStacksRatherThanFallenCounts() throws IOException {
    record("churn 100");
    Map<List<Long>, Long> before = Rows.byAddresses(service.get(HEAP).profile(), ALLOC_SPACE);
    record("churn 10");
    Profile after = service.get(HEAP).profile();

    assertThat(Rows.at(after, "churn", ALLOC_OBJECTS)).isEqualTo(10);
    assertThat(Rows.byAddresses(after, ALLOC_SPACE).keySet()).noneMatch(before::containsKey);
  }

  @Test
  void startAndStopAnswerWithTheStatusOrTheCause() throws IOException {
    service.post("/stop");
    assertThat(service.post("/start?rate=fast"))
        .matches(answer -> answer.status() == 400 && answer.body().contains("rate"));
    assertThat(service.get("/start").status()).isEqualTo(405);

    JsonObject started = status(service.send("POST", "/start?RATE=0.5m", "depth=9"));
    assertThat(started.get("state").getAsString()).isEqualTo("running");
    assertThat(started.get("rate").getAsLong()).isEqualTo(512 * 1024);
    assertThat(started.get("depth").getAsLong()).isEqualTo(9);
    assertThat(service.post("/start").status()).isEqualTo(409);
    assertThat(status(service.post("/stop")).get("state").getAsString()).isEqualTo("stopped");
    assertThat(service.post("/stop").status()).isEqualTo(200);
  }

  @Test
  void secondsGivesWhatHappenedInTheWindow() throws Exception {
    try (Service running = new Service("rate=4k")) {
      running.application.ask("leak 10000");
      // A window is empty if this thread did not get to run during it.
      long churned = 0;
      while (churned == 0) {
        Profile window = windowOfChurn(running);
        assertThat(window.duration()).isGreaterThanOrEqualTo(Duration.ofSeconds(1));
        assertThat(Rows.at(window, "leak", ALLOC_SPACE)).isZero();
        churned = Rows.at(window, "churn", ALLOC_SPACE);
      }
      assertThat(churned).isPositive();
    }
  }

  private static Profile windowOfChurn(Service running) throws Exception {
    FutureTask<Profile> window = new FutureTask<>(() -> running.get(HEAP + "?seconds=1").profile());
    new Thread(window).start();
    while (!window.isDone()) {
      running.application.ask("churn 100");
      Thread.sleep(10);
    }
    return window.get();
  }

  @Test
  void aProfileTooLargeForScrapersIsCutAndNoStackFalls() throws Exception {
    // With this heap, a scrape is as large as scrapers accept.
    try (Service large = new Service("rate=4k", "-Xmx256m")) {
      Map<List<Long>, Long> before = Map.of();
      for (String step :
          List.of("stacks 0 5000", "stacks 0 25000", "leak 9000", "stacks 0 30000")) {
        large.application.ask(step);
        Service.Answer answer = large.getCollected(HEAP);
        Profile scrape = answer.profile();
        Map<List<Long>, Long> now = Rows.byAddresses(scrape, ALLOC_SPACE);

        assertThat(scrape.rows().size()).isLessThanOrEqualTo(16_000);
        assertThat(new GZIPInputStream(new ByteArrayInputStream(answer.bytes())).readAllBytes())
            .hasSizeLessThan(2 << 20);
        before.forEach(
            (stack, bytes) ->
                assertThat(now.getOrDefault(stack, 0L)).isGreaterThanOrEqualTo(bytes));
        before = now;
      }
      large.post("/stop");
      Profile cut = large.get(HEAP).profile();
      Profile whole = large.get("/heap.pb.gz").profile();
      assertThat(whole.rows().size()).isGreaterThan(20_000);
      assertThat(cut.frames()).extracting(Frame::method).contains("[folded]");
      assertThat(cut.total(ALLOC_SPACE)).isEqualTo(whole.total(ALLOC_SPACE));
      assertThat(Rows.at(cut, "leak", INUSE_SPACE))
          .isPositive()
          .isEqualTo(Rows.at(whole, "leak", INUSE_SPACE));
      assertThat(large.get("/").body()).contains("Application.leak");
    }
  }
}
