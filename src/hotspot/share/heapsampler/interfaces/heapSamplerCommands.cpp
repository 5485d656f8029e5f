// Copyright The heapsampler authors
// SPDX-License-Identifier: GPL-2.0-only

#include "classfile/vmSymbols.hpp"
#include "heapsampler/census/heapSamplerCensus.hpp"
#include "heapsampler/heap/heapSamplerForcedCollection.hpp"
#include "heapsampler/heapSampler.hpp"
#include "heapsampler/interfaces/heapSamplerOptions.hpp"
#include "heapsampler/interfaces/heapSamplerStart.hpp"
#include "heapsampler/output/heapSamplerCollectingThread.hpp"
#include "heapsampler/output/heapSamplerDump.hpp"
#include "heapsampler/output/heapSamplerFiles.hpp"
#include "heapsampler/recording/heapSamplerControl.hpp"
#include "heapsampler/recording/heapSamplerRecording.hpp"
#include "heapsampler/recording/heapSamplerRegistry.hpp"
#include "heapsampler/utilities/heapSamplerBlocking.hpp"
#include "heapsampler/utilities/heapSamplerText.hpp"
#include "runtime/globals.hpp"
#include "services/diagnosticArgument.hpp"
#include "services/diagnosticFramework.hpp"
#include "utilities/exceptions.hpp"

namespace heapsampler {

// What the HeapSampler.* commands share. They use Options in place of DCmdParser, so that
// they read options exactly as the flag does.
template <Options::Use use>
class SamplerDCmd : public DCmd {
  const char* _arguments;
  size_t _arguments_length;

  template <typename F>
  static void for_each_option(F f) {
    for (int i = 0; i < Options::definition_count; i++) {
      if ((Options::definitions[i].uses & use) != 0) {
        f(Options::definitions[i]);
      }
    }
  }

  static const char* type_name(Options::Type type) {
    const char* const names[] = {"STRING", "BOOLEAN", "INT", "MEMORY SIZE", "NANOTIME"};
    return names[(int)type];
  }

protected:
  virtual void run(Options& options, Buffer& out, Error& error) = 0;

  static bool require(const Registry::Pinned& recording, const Options& options, Error& error) {
    if (!recording.exists()) {
      error.set(Error::argument, "There is no recording named \"%s\". HeapSampler.status lists the recordings, "
                "and HeapSampler.start starts one.", options.settings.name);
    }
    return recording.exists();
  }

  template <typename F>
  static void change(const Options& options, const char* done, F action, Buffer& out, Error& error) {
    const Registry::Pinned recording(nullptr, options.settings.name);
    if (!require(recording, options, error)) {
      return;
    }
    if (recording->settings().agent != nullptr) {
      return error.set(Error::argument, "Recording \"%s\" belongs to an agent, and can only be dumped.", options.settings.name);
    }
    action(*recording);
    out.print("%s recording \"%s\".\n", done, options.settings.name);
  }

public:
  SamplerDCmd(outputStream* output, bool heap) : DCmd(output, heap), _arguments(""), _arguments_length(0) {}

  static int num_arguments() {
    int count = 0;
    for_each_option([&](const Options::Definition&) { count++; });
    return count;
  }

  GrowableArray<const char*>* argument_name_array() const override {
    GrowableArray<const char*>* const names = new GrowableArray<const char*>();
    for_each_option([&](const Options::Definition& option) { names->append(option.key); });
    return names;
  }

  GrowableArray<DCmdArgumentInfo*>* argument_info_array() const override {
    GrowableArray<DCmdArgumentInfo*>* const infos = new GrowableArray<DCmdArgumentInfo*>();
    for_each_option([&](const Options::Definition& option) {
      infos->append(new DCmdArgumentInfo(option.key, option.description, type_name(option.type), option.default_text,
                                         false /* mandatory */, true /* option */, false /* multiple */));
    });
    return infos;
  }

  void print_help(const char* name) const override {
    output()->print_cr("Syntax : %s%s", name, num_arguments() > 0 ? " [options]\n\nOptions: (as <key>=<value>)" : "");
    for_each_option([&](const Options::Definition& option) {
      output()->print_cr("\t%s : [optional] %s (%s, %s)", option.key, option.description, type_name(option.type),
                         option.default_text != nullptr ? option.default_text : "no default value");
    });
  }

  void parse(CmdLine* line, char delimiter, TRAPS) override {
    _arguments = line->args_addr();
    _arguments_length = line->args_len();
  }

  // The MBean passes text both ways in modified UTF-8, and so do exceptions.
  void execute(DCmdSource source, TRAPS) override {
    Buffer arguments;
    if (source == DCmd_Source_MBean) {
      Text::append_utf8(arguments, _arguments, _arguments_length);
    } else {
      arguments.append(_arguments, _arguments_length);
    }
    Options options;
    Error error;
    Buffer out;
    options.parse(use, arguments.text(), error);
    if (!error.is_set() && !arguments.has_failed()) {
      run(options, out, error);
    }
    Buffer converted;
    if (error.is_set() || source == DCmd_Source_MBean) {
      Blocking::run([&] { Text::append_modified_utf8(converted, error.is_set() ? error.message() : out.text()); });
    }
    if (error.is_set()) {
      THROW_MSG(error.kind() == Error::argument ? vmSymbols::java_lang_IllegalArgumentException() :
                error.kind() == Error::io       ? vmSymbols::java_io_IOException()
                                                : vmSymbols::java_lang_IllegalStateException(), converted.text());
    }
    if (arguments.has_failed() || out.has_failed() || converted.has_failed()) {
      THROW_MSG(vmSymbols::java_lang_IllegalStateException(), "There is no native memory for the command.");
    }
    const Buffer& answer = source == DCmd_Source_MBean ? converted : out;
    Blocking::run([&] { output()->write(answer.text(), answer.length()); });
  }
};

class StartDCmd : public SamplerDCmd<Options::start> {
  void run(Options& options, Buffer& out, Error& error) override {
    Settings recordings[kind_count];
    const uint count = options.recordings(Options::start, recordings, error);
    if (error.is_set()) {
      return;
    }
    Start::recordings(recordings, count, error);
    CollectingThread::start_or_wake();
    for (const Settings* settings = recordings; settings < recordings + count; settings++) {
      if (settings->delay_nanos > 0) {
        out.print("Recording \"%s\" starts in %.9gs.\n", settings->name, (double)settings->delay_nanos / NANOSECS_PER_SEC);
      } else {
        out.print("Started recording \"%s\".\n", settings->name);
      }
    }
  }

public:
  using SamplerDCmd::SamplerDCmd;
  static const char* name() { return "HeapSampler.start"; }
  static const char* description() { return "Starts a recording. By default it samples allocations and follows the sampled objects."; }
  static const char* impact() { return "Low: Depends on the rate."; }
};

// Writes or prints the profile that the options ask for.
static void answer_with(Dump& dump, const Options& options, Buffer& out, Error& error) {
  // Before the collection or the pause, which would be in vain.
  if (!error.is_set() && !options.prints_profile()) {
    Files::check_writable(options.settings.file, error);
  }
  if (error.is_set()) {
    return;
  }
  if (options.gc) {
    const char* const why_none = ForcedCollection::run(false /* at_exit */);
    dump.note_collection(why_none);
    if (why_none != nullptr) {
      out.print("Warning: No collection ran: %s.\n", why_none);
    }
  } else {
    dump.note_no_collection();
  }
  Buffer result;
  if (options.prints_profile()) {
    dump.encode(options.settings.dump, result, error);
  } else {
    Files::name_new_file(options.settings.file, result);
    dump.write(options.settings.dump, result, error);
  }
  Buffer shortfall;
  if (Census::explain_shortfall(dump.comments(), shortfall)) {
    out.print("Warning: %s\n", shortfall.text());
  }
  if (options.prints_profile()) {
    out.append("-----BEGIN HEAP PROFILE-----\n");
    Blocking::run([&] { Text::append_base64(out, result); });
    out.append("-----END HEAP PROFILE-----\n");
  } else {
    out.print("%s\n", result.text());
  }
}

class CensusDCmd : public SamplerDCmd<Options::census>, private ProfileSource {
  void append_title(Buffer& out) const override { out.append("a census"); }

  bool write_profile(const DumpSettings& dump, Facts& comments, ProfileOutput output) override {
    return Census::write({dump.paths_limit_nanos}, comments, output);
  }

  void run(Options& options, Buffer& out, Error& error) override {
    options.gc = false;
    if (!options.settings.has_file()) {
      strcpy(options.settings.file, Files::default_pattern(Kind::census));
    }
    Dump dump(*this, "census");
    answer_with(dump, options, out, error);
  }

public:
  using SamplerDCmd::SamplerDCmd;
  static const char* name() { return "HeapSampler.census"; }
  static const char* description() { return "Writes what is in the heap now, by what holds it, as a pprof profile. It needs no recording."; }
  static const char* impact() { return "High: Pauses for a time that depends on the number of live objects."; }
};

class DumpDCmd : public SamplerDCmd<Options::dump> {
  void run(Options& options, Buffer& out, Error& error) override {
    const Registry::Pinned recording(nullptr, options.settings.name);
    if (require(recording, options, error)) {
      options.adapt_to(recording->settings(), error);
      Dump dump(*recording, "dump");
      answer_with(dump, options, out, error);
    }
  }

public:
  using SamplerDCmd::SamplerDCmd;
  static const char* name() { return "HeapSampler.dump"; }
  static const char* description() { return "Writes a recording as a pprof profile."; }
  static const char* impact() { return "Medium: Runs a whole-heap collection unless gc=false, and pauses if paths=true."; }
};

class StopDCmd : public SamplerDCmd<Options::name_only> {
  void run(Options& options, Buffer& out, Error& error) override {
    change(options, "Stopped", Control::stop, out, error);
  }

public:
  using SamplerDCmd::SamplerDCmd;
  static const char* name() { return "HeapSampler.stop"; }
  static const char* description() { return "Stops taking samples. Their objects are still followed."; }
};

class CloseDCmd : public SamplerDCmd<Options::name_only> {
  void run(Options& options, Buffer& out, Error& error) override {
    change(options, "Closed", Control::close, out, error);
  }

public:
  using SamplerDCmd::SamplerDCmd;
  static const char* name() { return "HeapSampler.close"; }
  static const char* description() { return "Stops a recording and frees its data."; }
};

class StatusDCmd : public SamplerDCmd<Options::no_options> {
  void run(Options& options, Buffer& out, Error& error) override {
    Buffer blocks;
    uint count = 0;
    Registry::for_each([&](Recording& recording) {
      if (recording.is_open()) {
        Facts status;
        recording.describe(status);
        if (recording.settings().has_file()) {
          status.add("file", "%s", recording.settings().file);
        }
        blocks.append('\n');
        status.for_each([&](const char* fact) { blocks.print("%s\n", fact); });
        count++;
      }
    });
    out.print("memory_used: %zu\nmemory_limit: %zu\nrecordings: %u\n%s",
              Memory::used(), HeapSamplingMaxMemory, count, blocks.text());
  }

public:
  using SamplerDCmd::SamplerDCmd;
  static const char* name() { return "HeapSampler.status"; }
  static const char* description() { return "Prints the recordings and their memory."; }
};

template <typename Command>
static void register_command(uint32_t export_flags) {
  DCmdFactory::register_DCmdFactory(new DCmdFactoryImpl<Command>(export_flags, true /* enabled */, false /* hidden */));
}

} // namespace heapsampler

using namespace heapsampler;

void HeapSampler::register_commands(uint32_t export_flags) {
  register_command<StartDCmd>(export_flags);
  register_command<DumpDCmd>(export_flags);
  register_command<CensusDCmd>(export_flags);
  register_command<StopDCmd>(export_flags);
  register_command<CloseDCmd>(export_flags);
  register_command<StatusDCmd>(export_flags);
}

bool HeapSampler::is_command(const char* command_line) {
  const char* const prefix = "HeapSampler.";
  return strncmp(command_line + strspn(command_line, " \t"), prefix, strlen(prefix)) == 0;
}

