// With no argument it runs the tests. With `--trace` it prints the trace of by-hand.toml.
#include "check.h"

int main(int count, char **arguments) {
    if (count == 2 && strcmp(arguments[1], "--trace") == 0) {
        trace_by_hand();
    } else {
        void (*const tests[])(void) = {test_conversions, test_worlds, test_characters, test_errors, test_nulls,
                                       test_modes,       test_motor,  test_network,    test_threads};
        CHECK(sf_api_version() == SF_API_VERSION);
        for (size_t i = 0; i < COUNT(tests); i++) {
            tests[i]();
        }
        puts("The C tests passed.");
    }
    // The leak sanitizer cannot see these, since the library's tables still point to them.
    CHECK(sf_live_handles() == 0);
}
