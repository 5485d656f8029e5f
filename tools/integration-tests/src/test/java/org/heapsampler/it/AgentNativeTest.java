// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.heapsampler.api.SampleType.INUSE_SPACE;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.io.IOException;
import org.heapsampler.api.Profile;
import org.junit.jupiter.api.Test;

/** The agent with {@code native=true}. */
class AgentNativeTest {
  private static final String NATIVE = "/native.pb.gz";

  @Test
  void theNativeRecordingStartsAndStopsWithThatOfTheHeap() throws Exception {
    try (Service service = new Service("native=true,start=false")) {
      assertThat(service.get(NATIVE).status()).isEqualTo(409);

      // A buffer of 1 KiB is missed once in e^64 times, so the total is exact.
      assertThat(nativeState(service.post("/start?rate=16"))).isEqualTo("running");
      service.application.ask("direct 300");
      assertThat(nativeState(service.post("/stop"))).isEqualTo("stopped");
      service.application.ask("direct 50");
      assertThat(liveBytes(service, "Unsafe", "keepDirect"))
          .isEqualTo(300 * Application.ARRAY_BYTES);
      assertThat(service.get("/heap.pb.gz").profile().isNative()).isFalse();

      assertThat(service.get(NATIVE + "?gc=1").body()).contains("/native.pb.gz takes none");
      assertThat(service.post(NATIVE).status()).isEqualTo(405);
      assertThat(service.get(NATIVE, "Origin: http://foreign.test").status()).isEqualTo(403);
      assertThat(service.get(NATIVE, "Host: foreign.test").status()).isEqualTo(403);

      service.post("/start?rate=32k");
      assertThat(liveBytes(service, "Unsafe", "keepDirect")).isZero();
      service.application.ask("drip");
      while (!leaksOf(service).get("suspects").toString().contains("keepDirectForEver")) {
        Thread.sleep(200);
      }
      assertThat(leaksOf(service).get("growth").toString()).contains("unexplained");
      // The agent leaves no inflater behind for each of the page's classes.
      assertThat(liveBytes(service, "libz", "findClass")).isLessThan(1 << 20);
    }
  }

  @Test
  void twoLargeProfilesShareASixteenthOfTheHeap() throws Exception {
    try (Service service = AgentHeapTest.withExactHeap(64, "native")) {
      // The classes that the first page loads would be many live rows of metaspace.
      service.get("/");
      service.post("/stop");
      service.application.ask("directstacks 1");
      service.post("/start?rate=256");
      service.application.ask("directstacks 10000");
      service.application.ask("direct 2000");
      service.post("/stop");
      service.application.ask("fill " + (64 << 20) / 16);
      // A thread of its own frees the buffers that the collection found dead.
      while (liveBytes(service, "Unsafe", "branchToBuffer") > Application.ARRAY_BYTES * 2) {
        Thread.sleep(50);
      }

      JsonObject page = service.get("/").pageData();
      assertThat(page.get("title").getAsString())
          .contains("largest stacks", "only what is not yet freed");
      assertThat(page.get("native").toString()).contains("Application.keepDirect", "Unsafe");
      service.application.finish(0);
    }
  }

  private static String nativeState(Service.Answer status) {
    JsonObject json = JsonParser.parseString(status.body()).getAsJsonObject();
    return json.getAsJsonObject("native").get("state").getAsString();
  }

  private static JsonObject leaksOf(Service service) throws IOException {
    return service.get("/").pageData().getAsJsonObject("leaks");
  }

  private static long liveBytes(Service service, String source, String method) throws IOException {
    Profile profile = service.get(NATIVE).profile();
    assertThat(profile.isNative()).isTrue();
    return profile
        .filter(row -> row.source().orElseThrow().startsWith(source))
        .filter(row -> row.stack().stream().anyMatch(at -> at.method().endsWith("." + method)))
        .total(INUSE_SPACE);
  }
}
