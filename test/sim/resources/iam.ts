import { arn } from "../cloud.ts";
import { text } from "../values.ts";
import type { Makers, Order } from "./maker.ts";

/** `knownBy` is both its physical id and what IAM's calls take. */
function entity(kind: string, nameProperty: string, knownBy: "name" | "arn", type?: string) {
  return (order: Order) => {
    const name = text(order.props, nameProperty)?.replace("https://", "") ?? order.name;
    const id = arn("iam", `${kind}${text(order.props, "Path") ?? "/"}${name}`);
    const physicalId = knownBy === "name" ? name : id;
    return order.add({ type: type ?? order.type, service: "iam", id, physicalId, keys: { name: physicalId } });
  };
}

export const iam: Makers = {
  "AWS::IAM::Role": entity("role", "RoleName", "name"),
  "AWS::IAM::ServiceLinkedRole": entity("role/aws-service-role", "RoleName", "name", "AWS::IAM::Role"),
  "AWS::IAM::User": entity("user", "UserName", "name"),
  "AWS::IAM::InstanceProfile": entity("instance-profile", "InstanceProfileName", "name"),
  "AWS::IAM::ServerCertificate": entity("server-certificate", "ServerCertificateName", "name"),
  "AWS::IAM::ManagedPolicy": entity("policy", "ManagedPolicyName", "arn"),
  "AWS::IAM::OIDCProvider": entity("oidc-provider", "Url", "arn"),
  "AWS::IAM::SAMLProvider": entity("saml-provider", "Name", "arn"),
  "AWS::IAM::VirtualMFADevice": entity("mfa", "VirtualMfaDeviceName", "arn"),
};
