"""The topical graph kernel on the ACL Anthology Network."""
