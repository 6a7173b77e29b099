// c++ sequence.cpp $(pkg-config --cflags --libs tilecount)
#include <iostream>
#include <memory>

#include <gmpxx.h>
#include <tilecount.h>

static tc_status print_term(void *, const tc_result *result)
{
    if (result->status == TC_OK)
        std::cout << result->index << ' ' << mpz_class(result->values).get_str() << '\n';
    return result->status;
}

int main()
{
    tc_error error;
    tc_problem *parsed = nullptr;
    tc_status status = tc_problem_parse(&parsed, "4xn --tiles tetrominoes", &error);
    const std::unique_ptr<tc_problem, decltype(&tc_problem_free)> family(parsed, tc_problem_free);
    if (status == TC_OK)
        status = tc_sequence(family.get(), tc_range{0, 4, 1}, nullptr, print_term, nullptr, &error);
    if (status != TC_OK)
        std::cerr << error.message << '\n';
    return status;
}
