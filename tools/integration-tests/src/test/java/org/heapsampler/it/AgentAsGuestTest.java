// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.it;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Path;
import java.util.List;
import java.util.jar.JarFile;
import java.util.zip.ZipEntry;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AgentAsGuestTest {
  /** Sets a limit for its own server in main, and prints what its second client gets. */
  static final class OwnServer {
    private OwnServer() {}

    public static void main(String[] arguments) throws IOException {
      System.setProperty("jdk.httpserver.maxConnections", "1");
      InetAddress loopback = InetAddress.getLoopbackAddress();
      HttpServer server = HttpServer.create(new InetSocketAddress(loopback, 0), 0);
      server.start();
      int port = server.getAddress().getPort();
      try (Socket first = new Socket(loopback, port);
          Socket second = new Socket(loopback, port)) {
        second.getOutputStream().write(new byte[] {'?', '\r', '\n', '\r', '\n'});
        System.out.println("answered: " + (first.isConnected() && isAnswered(second)));
      }
      server.stop(0);
    }

    private static boolean isAnswered(Socket socket) {
      try {
        return socket.getInputStream().read() >= 0;
      } catch (IOException reset) {
        return false;
      }
    }
  }

  @Test
  void theApplicationSeesNoDependencyAndKeepsItsOwnSettings() throws IOException {
    try (JarFile jar = new JarFile(Build.artifact("agent", ".jar").toFile())) {
      assertThat(jar.stream().map(ZipEntry::getName))
          .filteredOn(name -> !name.endsWith("/") && !name.startsWith("isolated/"))
          .containsOnly("META-INF/MANIFEST.MF", "org/heapsampler/agent/Launcher.class");
    }
    try (Service service = new Service("", "-Dsun.net.httpserver.nodelay=false")) {
      assertThat(service.application.output()).contains("serving http://127.0.0.1:");
      for (String target : List.of("/", "/status", "/debug/pprof/heap")) {
        assertThat(service.get(target).status()).isEqualTo(200);
      }
      Child application = service.application;
      assertThat(application.ask("resource com/google/gson/Gson.class")).isEqualTo("false");
      assertThat(application.ask("logmanager")).isEqualTo("OwnLogManager");
      assertThat(application.ask("property jdk.httpserver.maxConnections")).isEqualTo("null");
      assertThat(application.ask("property sun.net.httpserver.nodelay")).isEqualTo("false");
    }
  }

  @Test
  void theApplicationsOwnHttpServerReadsItsOwnLimits() throws Exception {
    try (Child child = Child.java(Build.JDK, Service.agent("port=0"), OwnServer.class.getName())) {
      assertThat(child.finish(0)).contains("serving", "answered: false");
    }
  }

  @Test
  void theJvmExitsWhileRequestsAreOpen() throws Exception {
    try (Service service = new Service("");
        Socket waiting = service.connect();
        Socket slow = service.connect()) {
      waiting.getOutputStream().write(service.request("GET", "/debug/pprof/heap?seconds=300", ""));
      slow.getOutputStream().write('G');
      service.get("/debug/pprof/heap").profile();
      assertThat(service.application.finish(0)).doesNotContain("Exception");
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {"prot=0 | Unknown option \"prot\"", "port=0,start=false,rate=fast | rate"})
  void aWrongOptionEndsTheJvmAndIsNamed(String options, String cause) throws Exception {
    try (Child child = Child.java(Build.JDK, Service.agent(options), Application.class.getName())) {
      assertThat(child.finish(1)).hasLineCount(1).contains("error", cause);
    }
  }

  @Test
  void aPortInUseIsOneWarning() throws Exception {
    try (ServerSocket taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      assertOneWarning(
          "Choose another port=", Build.JDK, Service.agent("port=" + taken.getLocalPort()));
    }
  }

  @Test
  void aStockJvmIsOneWarning() throws Exception {
    assertOneWarning("has no heap sampler", Build.STOCK_JDK, Service.agent("port=0"));
  }

  @Test
  void missingModulesAreOneWarning() throws Exception {
    String modules = "--limit-modules=java.instrument,java.logging";
    assertOneWarning("--add-modules jdk.httpserver", Build.JDK, modules, Service.agent("port=0"));
  }

  private static void assertOneWarning(String cause, Path jdk, String... options) throws Exception {
    try (Child application = Child.application(jdk, options)) {
      assertThat(application.finish(0).lines())
          .satisfiesExactly(
              warning -> assertThat(warning).contains("warning", cause),
              main -> assertThat(main).endsWith("ready"));
    }
  }
}
