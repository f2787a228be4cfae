#pragma once

// Hibana talks to Slurm through its commands, which work with any version and any authentication.

#include <string>

#include "cluster/process.hpp"

namespace hibana::detail::slurm {

/// Without the variables that describe an enclosing job or step, which would act as flags.
Words outside_any_job(Words environment);

/// Runs one of them, and returns its lines. Throws `JobError` if it fails.
Words ask(const Words& words);

}  // namespace hibana::detail::slurm
