// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.agent;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.lang.instrument.Instrumentation;
import org.heapsampler.api.HeapSampler;

/** Puts the parts together. This class can be loaded only if the JVM has the modules it needs. */
final class Server {
  private Server() {}

  /** Returns the URL that is served. */
  static String start(AgentOptions options, Instrumentation instrumentation)
      throws IOException, ReflectiveOperationException {
    HeapSampler sampler = HeapSampler.connect(PrivateMBeanServer.create(instrumentation));
    // The VM alone can tell whether rate and depth are right. This trial takes no sample.
    sampler.start(options.recording().with("delay", "1h")).close();
    HttpServer server;
    try {
      server = PrivateHttpServer.bind(options.address());
    } catch (IOException e) {
      throw new IOException(
          "Cannot listen on %s (%s). Choose another port= or host=."
              .formatted(options.authority(options.address().getPort()), e.getMessage()),
          e);
    }
    int port = server.getAddress().getPort();
    ServedRecording recording = new ServedRecording(sampler, "http-" + port, options);
    Workers workers = new Workers();
    server.setExecutor(workers);
    server.createContext("/", new Handler(new Guard(options), new Routes(recording), workers));
    if (options.start()) {
      recording.start(recording.defaults());
    }
    server.start();
    // An exiting JVM waits 300 ms for a thread that is in native code, as the server's always is.
    Runtime.getRuntime().addShutdownHook(Workers.daemon("shutdown", () -> server.stop(0)));
    return "http://" + options.authority(port) + "/";
  }
}
