// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.heapsampler.api.SampleType.INUSE_OBJECTS;

import com.google.gson.JsonObject;
import java.io.IOException;
import org.heapsampler.api.Profile;
import org.junit.jupiter.api.Test;

/** The requests that pause the application to find what holds its objects. */
class AgentHoldersTest {
  private static final String CENSUS = "/census.pb.gz";
  private static final String HOLDER = "org.heapsampler.it.Application.KEPT";

  @Test
  void aCensusNeedsNoRecordingAndPathsNameTheHolder() throws Exception {
    try (Service service = new Service("start=false", "-Xmx512m")) {
      service.application.ask("leak 500");
      assertThat(service.get(CENSUS, "Origin: http://foreign.test").status()).isEqualTo(403);
      Service.Answer noNative = service.get("/native.pb.gz");
      assertThat(noNative.status()).isEqualTo(404);
      assertThat(noNative.body()).contains("native=true", "record " + service.application.pid());
      Profile census = service.getPaused(CENSUS).profile();
      assertThat(census.isCensus()).isTrue();
      assertThat(CensusTest.leaked(census).total(INUSE_OBJECTS)).isEqualTo(500);

      // An array of 1 KiB is missed once in e^64 times, so its counts are exact.
      service.post("/start?rate=16");
      service.application.ask("leak 700");
      service.post("/stop");
      Profile traced = service.getPaused("/heap.pb.gz?paths=1").profile();
      assertThat(CensusTest.leaked(traced).total(INUSE_OBJECTS)).isEqualTo(700);
      assertThat(service.getPaused("/heap.pb.gz?paths=1&gc=0").profile().comments())
          .contains("collection: not requested", "paths: complete");
      assertThat(service.get("/debug/pprof/heap?paths=1").profile().comment("paths")).isEmpty();
      assertThat(service.getPaused("/?paths=1").pageData().get("types").toString())
          .contains(HOLDER);
    }
  }

  @Test
  void pausesShareOneAllowanceAndEachAnswerSaysWhenItIsSpent() throws IOException {
    try (Service service = new Service("", "-XX:+UseSerialGC")) {
      long start = System.nanoTime();
      int pauses = spendAllowance(service);
      // The clock may have earned another pause in between.
      Service.Answer page = service.get("/?paths=1");
      while (!page.head().contains("heapsampler-paths: skipped")) {
        pauses += 1 + spendAllowance(service);
        page = service.get("/?paths=1");
      }
      assertThat(page.head()).contains("heapsampler-collection: skipped");
      assertThat(page.pageData().get("title").getAsString()).contains("without holders");
      assertThat((long) pauses).isBetween(1L, 11 + (System.nanoTime() - start) / 1_000_000_000);
    }
  }

  /** Asks for censuses until one is refused, and returns how many were taken. */
  private static int spendAllowance(Service service) throws IOException {
    int taken = 0;
    Service.Answer census = service.get(CENSUS);
    for (; census.status() == 200; census = service.get(CENSUS)) {
      taken++;
    }
    assertThat(census.status()).isEqualTo(429);
    assertThat(census.head()).containsPattern("retry-after: [1-9]");
    assertThat(census.body()).contains("too often", "Try again in");
    return taken;
  }

  @Test
  void aProfileTooLargeForThePageStillShowsItsHolders() throws Exception {
    try (Service service = AgentHeapTest.withExactHeap(64, "rate=4k")) {
      service.application.ask("stacks 0 10000");
      service.application.ask("leak 20000");
      service.post("/stop");
      service.application.ask("fill " + (64 << 20) / 16);

      JsonObject page = service.getPaused("/?paths=1").pageData();
      assertThat(page.get("title").getAsString()).contains("live objects only");
      assertThat(page.get("types").toString()).contains(HOLDER, "Application.leak");
      assertThat(service.getPaused(CENSUS).profile().isCensus()).isTrue();
      service.application.finish(0);
    }
  }
}
