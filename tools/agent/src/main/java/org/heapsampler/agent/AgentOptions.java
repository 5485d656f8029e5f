// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only WITH Classpath-exception-2.0
package org.heapsampler.agent;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.heapsampler.api.RecordingOptions;
import org.heapsampler.options.OptionList;
import org.heapsampler.options.WrongOptionException;

/**
 * What follows the {@code =} after the agent's jar.
 *
 * @param host the host to listen on, as typed
 * @param allowedHosts further names that a request's Host header may give, in lower case
 * @param start whether to record from the start
 * @param recordsNative whether to record the memory outside the heap too
 */
record AgentOptions(
    String host,
    InetSocketAddress address,
    List<String> allowedHosts,
    Optional<Token> token,
    boolean start,
    boolean recordsNative,
    RecordingOptions recording) {

  /** The options that go to the VM, from here or from a request. None of them names a file. */
  static final List<String> RECORDING_KEYS = List.of("rate", "depth");

  private static final List<String> KEYS =
      List.of("port", "host", "tokenfile", "allowhost", "start", "native", "rate", "depth");

  static AgentOptions parse(String text) {
    OptionList values = OptionList.parse(text, ',', KEYS, Set.of("start", "native"));
    String host = values.text("host").orElse("127.0.0.1");
    InetSocketAddress address =
        new InetSocketAddress(resolve(host), values.number("port", 65535).orElse(6060));
    Optional<Token> token = values.text("tokenfile").map(AgentOptions::token);
    if (token.isEmpty() && !address.getAddress().isLoopbackAddress()) {
      throw new WrongOptionException(
          "host=" + host + " is open to other machines, so tokenfile= is required.");
    }
    List<String> allowedHosts =
        Stream.of(values.text("allowhost").orElse("").toLowerCase(Locale.ROOT).split("\\+", -1))
            .map(String::strip)
            .filter(name -> !name.isEmpty())
            .toList();
    RecordingOptions recording = RecordingOptions.defaults();
    for (String key : RECORDING_KEYS) {
      Optional<String> value = values.text(key);
      recording = value.isPresent() ? recording.with(key, value.get()) : recording;
    }
    boolean start = values.flag("start").orElse(true);
    boolean recordsNative = values.flag("native").orElse(false);
    return new AgentOptions(host, address, allowedHosts, token, start, recordsNative, recording);
  }

  /** Returns the host and a port as a URL has them. */
  String authority(int port) {
    return (host.contains(":") && !host.startsWith("[") ? "[" + host + "]" : host) + ":" + port;
  }

  private static InetAddress resolve(String host) {
    try {
      return InetAddress.getByName(host);
    } catch (UnknownHostException e) {
      throw new WrongOptionException("host=" + host + " is neither an address nor a known name.");
    }
  }

  private static Token token(String file) {
    try {
      return Token.read(Path.of(file));
    } catch (IOException | InvalidPathException e) {
      throw new WrongOptionException("The tokenfile cannot be used: " + e.getMessage() + ".");
    }
  }
}
