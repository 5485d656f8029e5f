// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.agent;

import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Semaphore;
import org.heapsampler.api.SampleType;
import org.jspecify.annotations.Nullable;

/** Makes the answers that need a profile, at a pace that the application can bear. */
final class Profiles {
  /** Each holds a thread and the counts at its start. */
  private static final int MAX_OPEN_WINDOWS = 4;

  private final ServedRecording recording;
  private final HeapShare share = HeapShare.of(Runtime.getRuntime().maxMemory());
  private final SharedWork work = new SharedWork();
  private final Pauses pauses = new Pauses();
  private final Semaphore windows = new Semaphore(MAX_OPEN_WINDOWS);

  /** Used only by the job whose turn it is. */
  private @Nullable Cut cut;

  /** Makes something of a source that is open only during the call. */
  private interface Use<S, T> {
    T of(S source) throws IOException;
  }

  /** Makes an answer of a dump that is open only during the call. */
  private interface Rendering {
    Response of(ScratchFile dump, Extras done) throws IOException;
  }

  Profiles(ServedRecording recording) {
    this.recording = recording;
  }

  Response whole(Extras asked) {
    return shared("whole", asked, (dump, done) -> Response.download("heap.pb.gz", Body.of(dump)));
  }

  Response scrape(SampleType defaultType, Extras asked) {
    return shared(
        defaultType,
        asked,
        (dump, done) -> withScrape(dump, scrape -> download(scrape, defaultType)));
  }

  Response report(Extras asked) {
    return shared("report", asked, (dump, done) -> Response.html(page(dump, asked, done)));
  }

  private Body page(ScratchFile heap, Extras asked, Extras done) throws IOException {
    if (recording.nativeStatusIn(recording.samplerStatus()).isEmpty()) {
      return new Page(share, asked, done).withHeap(heap).write();
    }
    try (ScratchFile outside = recording.dumpNative()) {
      return new Page(share.amongTwoProfiles(), asked, done)
          .withHeap(heap)
          .withNative(outside)
          .write();
    }
  }

  Response nativeMemory() {
    return work.share(
        "native",
        () -> {
          try (ScratchFile dump = recording.dumpNative()) {
            return Response.download("native.pb.gz", Body.of(dump));
          }
        });
  }

  /** A census is nothing without its pause, so one that comes too early is refused. */
  Response census() {
    return work.share(
        "census",
        () -> {
          Duration delay = pauses.delay();
          if (!delay.isZero()) {
            throw Refusal.busy("No census was taken: " + Extras.TOO_OFTEN + ".", delay);
          }
          try (ScratchFile census = pauses.payFor(recording::census)) {
            return Response.download("census.pb.gz", Body.of(census));
          }
        });
  }

  /** Returns what changes from now until the window has passed. */
  Response difference(SampleType defaultType, Extras asked, Duration window) {
    if (!windows.tryAcquire()) {
      throw Refusal.busy(MAX_OPEN_WINDOWS + " requests with seconds= are already waiting.");
    }
    try {
      Scrape.Baseline baseline =
          work.run(() -> withDump(granted(asked), dump -> withScrape(dump, Scrape::baseline)));
      SharedWork.sleep(window);
      Use<Scrape, Response> change = scrape -> download(scrape.subtract(baseline), defaultType);
      return work.run(() -> render(asked, (dump, done) -> withScrape(dump, change)));
    } finally {
      windows.release();
    }
  }

  private Response shared(Object kind, Extras asked, Rendering rendering) {
    return work.share(List.of(kind, asked), () -> render(asked, rendering));
  }

  private Response render(Extras asked, Rendering rendering) throws IOException {
    Extras done = granted(asked);
    Response response = withDump(done, dump -> rendering.of(dump, done));
    if (done.equals(asked)) {
      return response;
    }
    Map<String, String> headers = new HashMap<>(response.headers());
    headers.putAll(asked.skippedHeaders());
    return new Response(response.status(), response.contentType(), response.body(), headers);
  }

  private Extras granted(Extras asked) {
    return pauses.delay().isZero() ? asked : Extras.NONE;
  }

  private <T> T withDump(Extras extras, Use<ScratchFile, T> use) throws IOException {
    SharedWork.Job<ScratchFile> dumping = () -> recording.dump(extras.options());
    try (ScratchFile dump = extras.equals(Extras.NONE) ? dumping.run() : pauses.payFor(dumping)) {
      return use.of(dump);
    }
  }

  private <T> T withScrape(ScratchFile file, Use<Scrape, T> use) throws IOException {
    try (DiskTables tables = new DiskTables(share.cacheBytes())) {
      Dump dump = new Dump(file::input, tables);
      String id = dump.header().recordingId().orElse("");
      if (cut == null || !cut.recordingId().equals(id)) {
        cut = new Cut(id, share.scrapeScale());
      }
      return use.of(cut.apply(dump));
    }
  }

  private static Response download(Scrape scrape, SampleType defaultType) throws IOException {
    String name = defaultType == SampleType.ALLOC_SPACE ? "allocs" : "heap";
    return Response.download(name, Body.onDisk(out -> scrape.encode(defaultType, out)));
  }
}
