#pragma once

#include "iceberg/properties.h"
#include "storage/aws/aws_settings.h"
#include "storage/s3/s3_access.h"

// How Frazil reaches S3, in the properties that Iceberg's own libraries take.
namespace frazil::cli {

// Where the store is. `granted` is what a catalog has vended, if anything, and comes first.
iceberg::Properties s3_address_properties(const storage::AwsSettings& aws, const storage::S3Access& granted = {});

// Empty where this machine has only a role's credentials, which would expire during a long job.
iceberg::Properties s3_secret_properties(const storage::S3Access& granted);

}  // namespace frazil::cli
