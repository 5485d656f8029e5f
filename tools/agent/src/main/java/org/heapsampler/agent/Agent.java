// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.agent;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.lang.instrument.Instrumentation;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import org.heapsampler.api.HeapSampler;
import org.heapsampler.api.HeapSamplerException;

/** Starts the agent. A wrong option ends the JVM; any other obstacle is one warning. */
public final class Agent {
  private Agent() {}

  /** Returns once the server listens and the recording runs, or has failed to. */
  public static void start(String options, Instrumentation instrumentation)
      throws InterruptedException {
    // The server's threads take their daemon status and class loader from the one that makes them.
    FutureTask<String> startup =
        new FutureTask<>(() -> serve(AgentOptions.parse(options), instrumentation));
    Workers.daemon("startup", startup).start();
    try {
      log("serving " + startup.get());
    } catch (ExecutionException e) {
      Throwable cause = e.getCause() == null ? e : e.getCause();
      if (isWrongOption(cause)) {
        log("error: " + cause.getMessage());
        System.exit(1);
      }
      boolean explained = cause instanceof HeapSamplerException || cause instanceof IOException;
      log(
          "warning: "
              + (explained ? cause.getMessage() : cause + ".")
              + " The application runs on without the agent.");
    }
  }

  static void log(String message) {
    System.err.println("heapsampler-agent: " + message);
  }

  private static String serve(AgentOptions options, Instrumentation instrumentation)
      throws IOException, ReflectiveOperationException {
    HeapSampler sampler = HeapSampler.connect(PrivateMBeanServer.create(instrumentation));
    // The VM alone can tell whether rate and depth are right. This trial takes no sample.
    sampler.start(options.recording().with("delay", "1h")).close();
    if (ModuleLayer.boot().findModule("jdk.httpserver").isEmpty()) {
      throw new IOException("The HTTP server is missing. Add --add-modules jdk.httpserver.");
    }
    return listen(options, sampler);
  }

  private static String listen(AgentOptions options, HeapSampler sampler)
      throws IOException, ReflectiveOperationException {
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
    ServedRecording recording = new ServedRecording(sampler, "http-" + port, options.recording());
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

  private static boolean isWrongOption(Throwable failure) {
    return failure instanceof AgentOptions.WrongOption
        || (failure instanceof HeapSamplerException refusal
            && refusal.reason() == HeapSamplerException.Reason.BAD_ARGUMENT);
  }
}
