#pragma once

// The objects that make up an application. A job owns all the others, and takes them with it.

#include <cstdint>
#include <map>
#include <string>

#include "cluster/capacity.hpp"
#include "cluster/process.hpp"
#include "hibana/settings.hpp"
#include "kubernetes/json.hpp"

namespace hibana::detail::kubernetes {

inline constexpr const char* container_name = "hibana";
/// Where a pod finds the files of its Secret.
inline constexpr const char* secret_folder = "/run/hibana/secret/";
/// In a driver's pod, that pod's name and id.
inline constexpr const char* pod_name_variable = "HIBANA_POD_NAME";
inline constexpr const char* pod_id_variable = "HIBANA_POD_ID";

enum class Role : std::uint8_t { driver, executor };

/// Such as `hibana.kubernetes.driver.template`.
std::string key_of(Role role, const char* name);
/// The pod that the settings give as a start, from a file or as JSON. It may be empty.
Json template_of(const Settings& settings, Role role);

/// A new name for an application's objects, which is valid whatever the user calls it.
std::string new_name(const Settings& settings);
/// The path that lists the pods made for that name.
std::string pods_of(const std::string& name);

/// The pod of an application `name`, which so far lacks a Secret and a command.
Json pod_for(const Settings& settings, Role role, Share size, const std::string& name);
void give_secret(Json& pod, const std::string& secret);
/// These two escape what Kubernetes would expand.
void give_command(Json& pod, const Words& words);
void give_variable(Json& pod, const char* name, const std::string& value);

/// A job that runs `pod` once.
Json job_for(const Json& pod, const std::string& name);
Json secret_for(const Json& job, const std::map<std::string, std::string>& files);
/// `owner` is as the server has it.
void give_owner(Json& object, const Json& owner);

}  // namespace hibana::detail::kubernetes
