// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.agent;

import com.google.gson.GsonBuilder;
import com.google.gson.JsonObject;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.heapsampler.api.RecordingOptions;
import org.heapsampler.api.RecordingStatus;
import org.heapsampler.api.SampleType;
import org.heapsampler.api.SamplerStatus;

/** Maps each request to its answer. */
final class Routes {
  private static final int MAX_SECONDS = 300;
  private static final List<String> NONE = List.of();
  private static final List<String> EXTRAS = List.of("gc", "paths");
  private static final String INDEX =
      """
      GET  /                    the report (gc=1, paths=1)
      GET  /status              the status, as JSON
      GET  /debug/pprof/heap    the profile as Go serves it (gc=1, seconds=N)
      GET  /debug/pprof/allocs  the same, with alloc_space as its default type
      GET  /heap.pb.gz          the whole profile, with all types and labels (gc=1, paths=1)
      GET  /native.pb.gz        the memory outside the heap, if the agent has native=true
      GET  /census.pb.gz        what is in the heap now, by what holds it
      POST /start               start recording, empty (rate=, depth=)
      POST /stop                stop taking samples\
      """;

  private final ServedRecording recording;
  private final Profiles profiles;

  Routes(ServedRecording recording) {
    this.recording = recording;
    this.profiles = new Profiles(recording);
  }

  Response answer(Request request) {
    return switch (request.path()) {
      case "/" -> get(request, EXTRAS, () -> profiles.report(Extras.of(request)));
      case "/status" -> get(request, NONE, this::status);
      case "/debug/pprof/heap" -> get(request, () -> scrape(request, SampleType.INUSE_SPACE));
      case "/debug/pprof/allocs" -> get(request, () -> scrape(request, SampleType.ALLOC_SPACE));
      case "/debug/pprof", "/debug/pprof/" ->
          get(request, () -> Response.text(200, INDEX, Map.of()));
      case "/heap.pb.gz" -> get(request, EXTRAS, () -> profiles.whole(Extras.of(request)));
      case "/native.pb.gz" -> get(request, NONE, profiles::nativeMemory);
      case "/census.pb.gz" -> get(request, NONE, profiles::census);
      case "/start" ->
          post(request, AgentOptions.RECORDING_KEYS, () -> recording.start(startOptions(request)));
      case "/stop" -> post(request, NONE, recording::stop);
      default -> throw new Refusal(404, "Not found. This agent serves:\n" + INDEX);
    };
  }

  private static Response get(Request request, List<String> known, Supplier<Response> answer) {
    return get(
        request,
        () -> {
          request.requireOnly(known);
          return answer.get();
        });
  }

  /** Ignores unknown parameters, as Go does: its clients send the same ones to every profile. */
  private static Response get(Request request, Supplier<Response> answer) {
    if (!request.method().equals("GET") && !request.method().equals("HEAD")) {
      throw new Refusal(405, "Use GET.", Map.of("Allow", "GET, HEAD"));
    }
    return answer.get();
  }

  private Response post(Request request, List<String> known, Runnable action) {
    if (!request.method().equals("POST")) {
      throw new Refusal(405, "Use POST.", Map.of("Allow", "POST"));
    }
    request.requireOnly(known);
    action.run();
    return status();
  }

  private Response scrape(Request request, SampleType defaultType) {
    if (request.flag("debug")) {
      throw new Refusal(400, "There is no text format. Leave out debug=, or see the report at /.");
    }
    String seconds = request.parameters().get("seconds");
    if (seconds == null) {
      return profiles.scrape(defaultType, Extras.withoutPaths(request));
    }
    if (!seconds.matches("0*[1-9]\\d{0,2}") || Integer.parseInt(seconds) > MAX_SECONDS) {
      throw new Refusal(400, "seconds must be a whole number from 1 to " + MAX_SECONDS + ".");
    }
    Duration window = Duration.ofSeconds(Integer.parseInt(seconds));
    return profiles.difference(defaultType, Extras.withoutPaths(request), window);
  }

  private RecordingOptions startOptions(Request request) {
    RecordingOptions options = recording.defaults();
    for (Map.Entry<String, String> parameter : request.parameters().entrySet()) {
      options = options.with(parameter.getKey(), parameter.getValue());
    }
    return options;
  }

  private Response status() {
    SamplerStatus sampler = recording.samplerStatus();
    JsonObject json =
        recording.statusIn(sampler).map(Routes::toJson).orElseGet(Routes::noRecording);
    recording.nativeStatusIn(sampler).ifPresent(status -> json.add("native", toJson(status)));
    json.addProperty("memory_used", sampler.memoryUsed());
    json.addProperty("memory_limit", sampler.memoryLimit());
    return Response.json(new GsonBuilder().setPrettyPrinting().create().toJson(json));
  }

  private static JsonObject noRecording() {
    JsonObject json = new JsonObject();
    json.addProperty("state", "none");
    return json;
  }

  private static JsonObject toJson(RecordingStatus status) {
    JsonObject json = new JsonObject();
    status.properties().forEach((key, value) -> add(json, key, value));
    return json;
  }

  private static void add(JsonObject json, String key, String value) {
    if (value.equals("true") || value.equals("false")) {
      json.addProperty(key, Boolean.parseBoolean(value));
    } else if (value.matches("\\d{1,18}") && !key.equals("recording_id")) {
      json.addProperty(key, Long.parseLong(value));
    } else {
      json.addProperty(key, value);
    }
  }
}
