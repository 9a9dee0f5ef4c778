package io.accio.cli;

import io.accio.config.ListenAddress;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Option;
import picocli.CommandLine.TypeConversionException;

/** The option that says where a server listens. */
final class ListenOption {
  @Option(
      names = "--listen",
      paramLabel = "HOST:PORT",
      converter = Parser.class,
      description = "Where to listen. The default is in local.json, or else 127.0.0.1:5544.")
  @Nullable ListenAddress address;

  static final class Parser implements ITypeConverter<ListenAddress> {
    @Override
    public ListenAddress convert(String text) {
      return ListenAddress.parse(text)
          .orElseThrow(() -> new TypeConversionException("Give " + ListenAddress.FORM + "."));
    }
  }
}
