// What issues and pull requests have in common: authors, titles, labels and comments.
#pragma once

#include "database.hpp"

namespace bottega::local {

/// The operating system's name for the user.
std::string Account();
/// Whoever can write the database is a collaborator.
sdk::Author AuthorNamed(std::string login);

/// Each name once, in the order added.
sdk::Strings Changed(sdk::Strings names, const sdk::Strings& add, const sdk::Strings& remove = {});

sdk::Comments CommentsOn(Database& database, const std::string& number);
sdk::Comment AddComment(Database& database, const std::string& number, const std::string& body,
                        const std::string& key);

}  // namespace bottega::local
