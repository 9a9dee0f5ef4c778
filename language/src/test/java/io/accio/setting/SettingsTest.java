package io.accio.setting;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.accio.config.AccioException;
import io.accio.config.ErrorCode;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class SettingsTest {
  static List<Setting<?>> all() {
    return Settings.all();
  }

  @ParameterizedTest
  @MethodSource("all")
  void takesWhatItShows(Setting<?> setting) {
    Settings again = Settings.DEFAULT.with(setting.name(), Settings.DEFAULT.show(setting));

    assertThat(again.get(setting)).isEqualTo(setting.defaultValue());
  }

  @ParameterizedTest
  @CsvSource({
    "max_staleness, 10 minutes, 10min",
    "max_staleness, 36h, 36h",
    "max_staleness, 2 days, 2d",
    "max_staleness, 90 s, 90s",
    "max_staleness, 0.25 s, 250ms",
    "max_staleness, Infinity, infinity",
    "USE_COPIES, False, off",
    "statement_timeout, 1500, 1500ms",
    "statement_timeout, 1.5 min, 90s",
    "search_path, 'Shop ,\"A,b\",crm.x', 'shop, \"A,b\", \"crm.x\"'",
    "strategy, GOO, goo",
    "datestyle, iso, 'ISO, MDY'",
    "client_encoding, '''utf-8''', UTF8",
    "App.Tenant, Acme, Acme",
    "timezone, etc/utc, Etc/UTC",
    "timezone, europe/PARIS, Europe/Paris",
    "timezone, -3.5, <-03:30>+03:30",
    "timezone, utc+3, UTC+3",
    "timezone, interval '2h', <+02>-02"
  })
  void showsAValueInOneSpellingThatItAlsoTakes(String name, String typed, String shown) {
    Setting<?> setting = Settings.named(name);
    Settings changed = Settings.DEFAULT.with(name, typed);

    assertThat(changed.show(setting)).isEqualTo(shown);
    assertThat(Settings.DEFAULT.with(name, shown).get(setting)).isEqualTo(changed.get(setting));
  }

  @ParameterizedTest
  @CsvSource({
    "max_staleness, 10, INVALID_VALUE",
    "max_staleness, -1 s, INVALID_VALUE",
    "max_staleness, soon, INVALID_VALUE",
    "use_copies, maybe, INVALID_VALUE",
    "statement_timeout, -1, INVALID_ARGUMENT",
    "statement_timeout, 25d, INVALID_ARGUMENT",
    "search_path, a b, INVALID_ARGUMENT",
    "strategy, go, INVALID_VALUE",
    "client_encoding, latin1, UNSUPPORTED",
    "DateStyle, 'ISO, DMY', UNSUPPORTED",
    "IntervalStyle, iso_8601, UNSUPPORTED",
    "extra_float_digits, 0, UNSUPPORTED",
    "bytea_output, escape, UNSUPPORTED",
    "default_transaction_isolation, serializable, UNSUPPORTED",
    "work_men, 1GB, UNKNOWN_OBJECT"
  })
  void refusesByName(String name, String value, ErrorCode code) {
    AccioException failure =
        catchThrowableOfType(AccioException.class, () -> Settings.DEFAULT.with(name, value));

    assertThat(failure.code()).isEqualTo(code);
    assertThat(failure.problem()).contains(name);
  }
}
